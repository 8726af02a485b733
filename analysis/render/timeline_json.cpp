#include "analysis/render/json_values.hpp"
#include "analysis/render/traces.hpp"
#include "dump/model/words.hpp"

#include <cmath>

namespace stepprof::render {
namespace {

using trace::Timeline;

/// Makes a table of column arrays from rows.
class Columns {
public:
    Columns(std::initializer_list<const char*> names) : names_{names}, values_(names.size()) {}

    /// A value for each column.
    void add(const auto&... values) {
        auto column = values_.begin();
        ((column++)->emplace_back(values), ...);
    }

    Json finish() && {
        Json table = Json::object();
        for (std::size_t i = 0; i < names_.size(); ++i) {
            table[names_[i]] = std::move(values_[i]);
        }
        return table;
    }

private:
    std::vector<const char*> names_;
    std::vector<Json::array_t> values_;
};

/// To three decimals, which is finer than a screen shows.
Json rounded(const std::vector<double>& series) {
    Json values = Json::array();
    for (const double value : series) {
        const std::int64_t thousandths = std::llround(value * 1000);
        values.push_back(thousandths % 1000 == 0 ? Json(thousandths / 1000)
                                                 : Json(static_cast<double>(thousandths) / 1000));
    }
    return values;
}

Json path_columns(const Timeline& timeline) {
    Columns table{"parent", "name", "category", "file", "line"};
    for (const model::Path& path : timeline.paths) {
        table.add(path.parent, path.name, model::word_for(path.category), path.file, path.line);
    }
    return std::move(table).finish();
}

Json site_columns(const Timeline& timeline) {
    Columns table{"function", "file", "line", "module", "offset"};
    for (const model::Site& site : timeline.sites) {
        table.add(site.function, site.file, site.line, site.module, site.offset);
    }
    return std::move(table).finish();
}

Json thread_list(const Timeline& timeline) {
    Json threads = Json::array();
    for (const Timeline::Row& row : timeline.threads) {
        Columns bars{"duration", "path", "state", "site"};
        for (const auto& [duration, activity] : row.bars) {
            bars.add(duration, activity.path, static_cast<int>(activity.state), activity.site);
        }
        threads.push_back({{"rank", row.key.owner.rank},
                           {"process", row.key.owner.process},
                           {"thread", row.key.thread},
                           {"node", row.node},
                           {"resolution", row.resolution},
                           {"bars", std::move(bars).finish()}});
    }
    return threads;
}

Json message_columns(const Timeline& timeline) {
    Columns table{"from",         "send_time",    "send_path",    "send_site", "to",
                  "receive_time", "receive_path", "receive_site", "tag",       "bytes"};
    for (const auto& [from, to, sent, received, tag, bytes] : timeline.messages) {
        table.add(from.thread, sent, from.path, from.site, to.thread, received, to.path, to.site,
                  tag, bytes);
    }
    return std::move(table).finish();
}

Json wait_columns(const Timeline& timeline) {
    Columns table{"kind", "thread",       "begin",      "end",       "path",
                  "site", "cause_thread", "cause_path", "cause_site"};
    for (const auto& [kind, begin, call, cause] : timeline.waits) {
        table.add(static_cast<int>(kind), call.thread, begin, cause.begin, call.path, call.site,
                  cause.thread, cause.path, cause.site);
    }
    return std::move(table).finish();
}

Json interval_columns(const Timeline& timeline) {
    Columns table{"index", "phase", "step", "begin", "end"};
    for (const auto& [interval, begin, end] : timeline.intervals) {
        table.add(interval.index, or_null(interval.phase), or_null(interval.step), begin, end);
    }
    return std::move(table).finish();
}

Json routine_names(const Timeline::Load& load) {
    Json names = Json::array();
    for (const auto& name : load.routines) {
        names.push_back(or_null(name));
    }
    return names;
}

Json utilisation_series(const Timeline::Load& load) {
    Json busy = Json::array();
    for (const std::vector<double>& series : load.busy) {
        busy.push_back(rounded(series));
    }
    return {{"width", load.slots.width}, {"busy", std::move(busy)}};
}

Json grid_series(const Timeline::Load& load) {
    Columns table{"rank", "utilisation", "pending"};
    for (const auto& [rank, utilisation, pending] : load.grid) {
        table.add(rank, rounded(utilisation), pending);
    }
    Json grid = std::move(table).finish();
    grid["width"] = load.grid_slots.width;
    return grid;
}

Json ncpu_columns(const Timeline::Load& load) {
    Columns table{"routine", "k", "time"};
    for (std::size_t routine = 0; routine < load.ncpu.size(); ++routine) {
        for (std::size_t k = 1; k < load.ncpu[routine].size(); ++k) {
            if (load.ncpu[routine][k] > 0) {
                table.add(routine, k, load.ncpu[routine][k]);
            }
        }
    }
    return std::move(table).finish();
}

} // namespace

Json timeline_object(const Timeline& timeline) {
    Json object = Json::object();
    const Timeline::Reduced& reduced = timeline.reduced;
    object["begin"] = timeline.summary.begin;
    object["end"] = timeline.summary.end;
    object["ranks"] = timeline.ranks;
    object["compensated"] = timeline.compensated;
    object["running"] = timeline.running;
    object["summary"] = summary_object(timeline.summary);
    object["reduced"] = {{"bars", reduced.bars},
                         {"messages", reduced.messages},
                         {"waits", reduced.waits},
                         {"intervals", reduced.intervals},
                         {"routines", reduced.routines}};
    object["states"] = trace::kStateWords;
    object["wait_kinds"] = trace::kWaitWords;
    object["paths"] = path_columns(timeline);
    object["sites"] = site_columns(timeline);
    object["threads"] = thread_list(timeline);
    object["messages"] = message_columns(timeline);
    object["waits"] = wait_columns(timeline);
    object["wait_count"] = timeline.wait_count;
    object["intervals"] = interval_columns(timeline);
    object["routines"] = routine_names(timeline.load);
    object["utilisation"] = utilisation_series(timeline.load);
    object["grid"] = grid_series(timeline.load);
    object["ncpu"] = ncpu_columns(timeline.load);
    return object;
}

} // namespace stepprof::render
