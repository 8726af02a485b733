#include "analysis/render/documents.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace stepprof::render {
namespace {

using analysis::Profile;

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json(nullptr);
}

Json group_fields(const analysis::Group& group, const analysis::Grouping& by) {
    Json fields = Json::object();
    if (by.interval || by.tick) {
        fields[by.tick ? "tick" : "interval"] = group.index;
    }
    if (by.phase) {
        fields["phase"] = or_null(group.phase);
    }
    if (by.interval) {
        fields["step"] = or_null(group.step);
    }
    if (by.rank) {
        fields["rank"] = group.rank;
    }
    if (by.process) {
        fields["process"] = group.process;
    }
    if (by.thread) {
        fields["thread"] = group.thread;
    }
    return fields;
}

/// The row's fields after those of `fields`.
Json profile_row(Json fields, const analysis::Row& row, const Profile& profile) {
    fields["path"] = profile.paths.names(row.path);
    fields["calls"] = row.calls;
    fields["inclusive_ns"] = row.inclusive;
    fields["exclusive_ns"] = row.exclusive;
    fields["shortest_ns"] = or_null(row.shortest);
    fields["longest_ns"] = or_null(row.longest);
    fields["estimated"] = false;
    fields["threads"] = row.threads;
    fields["mean_inclusive_ns"] = row.mean_inclusive;
    fields["max_inclusive_ns"] = row.max_inclusive;
    fields["ranks"] = row.over_ranks.ranks;
    fields["rank_min_ns"] = row.over_ranks.min;
    fields["rank_mean_ns"] = row.over_ranks.mean;
    fields["rank_max_ns"] = row.over_ranks.max;
    fields["slowest_rank"] = row.over_ranks.slowest;
    fields["imbalance"] = row.over_ranks.imbalance();
    Json& counters = fields["counters"] = Json::object();
    for (std::size_t i = 0; i < profile.counters.size(); ++i) {
        Json& counter = counters[profile.counters[i]];
        if (const auto& figures = row.counters[i]) {
            counter = {{"inclusive", figures->inclusive}, {"exclusive", figures->exclusive}};
        }
    }
    return fields;
}

Json profile_columns(Json fields, const Profile& profile) {
    analysis::Row example;
    example.counters.assign(profile.counters.size(), analysis::CounterFigures{});
    return profile_row(std::move(fields), example, profile);
}

/// `object` with the profile's rows and values. The CSV also has the fields of `label`.
Document profile_document(Json object, const Profile& profile, Json label) {
    object["rows"] = nullptr;
    Json& values = object["values"] = Json::array();
    for (const analysis::Section& section : profile.sections) {
        for (const model::Value& value : section.values) {
            values.push_back(group_fields(section.group, profile.query.by));
            values.back().update({{"name", value.name},
                                  {"count", value.count},
                                  {"sum", value.sum},
                                  {"min", value.min},
                                  {"max", value.max},
                                  {"last", value.last}});
        }
    }
    const auto rows = [&profile](const Document::TakeRow& take) {
        for (const analysis::Section& section : profile.sections) {
            const Json group = group_fields(section.group, profile.query.by);
            for (const analysis::Row& row : section.rows) {
                take(profile_row(group, row, profile));
            }
        }
    };
    return {std::move(object), rows, profile_columns(std::move(label), profile)};
}

/// A whole number is written without a fraction.
Json number(double value) {
    return value == std::round(value) ? Json(std::llround(value)) : Json(value);
}

Json diff_row(const analysis::Diff& diff, const analysis::DiffSection& section,
              const analysis::DiffRow& row) {
    Json fields = Json::object();
    if (diff.by_phase) {
        fields["phase"] = or_null(section.phase);
    }
    fields["path"] = row.path;
    fields["before_ns"] = row.before ? Json(row.before->exclusive) : Json(nullptr);
    fields["after_ns"] = row.after ? Json(row.after->exclusive) : Json(nullptr);
    fields["verdict"] = word_for(row.verdict());
    fields["before_calls"] = row.before ? number(row.before->calls) : Json(nullptr);
    fields["after_calls"] = row.after ? number(row.after->calls) : Json(nullptr);
    return fields;
}

Json scaling_row(Json fields, const analysis::Scaling& point) {
    fields["workers"] = point.workers;
    fields["elapsed_ns"] = or_null(point.elapsed);
    fields["speedup"] = or_null(point.speedup);
    fields["efficiency"] = or_null(point.efficiency);
    return fields;
}

Json pair_row(const analysis::Traffic::Pair& pair) {
    return {{"from", pair.from},
            {"to", pair.to != kOutsideWorld ? Json(pair.to) : Json(nullptr)},
            {"messages", pair.volume.messages},
            {"bytes", pair.volume.bytes}};
}

Json with_size(Json fields, SizeClass size) {
    fields["min_bytes"] = size != kNoSize ? Json(least_size_of(size)) : Json(nullptr);
    fields["max_bytes"] = size != kNoSize ? Json(greatest_size_of(size)) : Json(nullptr);
    return fields;
}

Json with_calls(Json fields, const model::Calls& calls) {
    fields.update({{"calls", calls.count},
                   {"bytes", calls.bytes},
                   {"time_ns", calls.time},
                   {"shortest_ns", calls.shortest}});
    return fields;
}

Json site_fields(const std::string& routine, const model::Site& site) {
    const auto if_known = [](const std::string& text) {
        return text.empty() ? Json(nullptr) : Json(text);
    };
    return {{"call", routine},
            {"function", if_known(site.function)},
            {"file", if_known(site.file)},
            {"line", site.line > 0 ? Json(site.line) : Json(nullptr)},
            {"module", if_known(site.module)},
            {"offset", site.offset}};
}

Json counter_row(const CounterList::Counter& counter) {
    return {{"name", counter.name}, {"kind", counter.kind}, {"description", counter.description}};
}

} // namespace

Document report_document(const Profile& profile) {
    return profile_document(Json::object(), profile, group_fields({}, profile.query.by));
}

Document watch_document(const analysis::Period& period, const Profile& profile) {
    analysis::Grouping by;
    by.tick = period.series == model::Series::Tick;
    by.interval = by.phase = !by.tick;
    analysis::Group group;
    group.index = period.index;
    if (const model::Process* label = period.label()) {
        group.phase = label->phase.empty() ? std::nullopt : std::optional{label->phase};
        group.step = label->step;
    }
    const Json label = group_fields(group, by);

    Json object = label;
    object["elapsed_ns"] = profile.sections.empty() ? 0 : profile.sections.front().elapsed;
    object["files"] = std::vector<std::string>(period.files.begin(), period.files.end());
    object["missing_ranks"] = period.missing_ranks;
    object["first_index"] = period.first_index();
    return profile_document(std::move(object), profile, label);
}

Document info_document(const analysis::Overview& overview) {
    const auto fact = [&](auto model::Process::*member) {
        return overview.first ? Json((*overview.first).*member) : Json(nullptr);
    };
    Json object{
        {"state", word_for(overview.state)},
        {"ranks", overview.ranks},
        {"intervals", overview.intervals},
        {"open_regions", Json::array()},
        {"warnings", overview.warnings},
        {"missing_ranks", overview.missing_ranks},
        {"processes", overview.processes},
        {"threads", overview.threads},
        {"workers", overview.workers},
        {"phases", Json::array()},
        {"ticks", overview.ticks},
        {"every_ns", overview.every > 0 ? Json(overview.every) : Json(nullptr)},
        {"started_unix_ns", overview.first ? Json(overview.started_unix) : Json(nullptr)},
        {"elapsed_ns", overview.elapsed},
        {"command", fact(&model::Process::command)},
        {"hosts", overview.hosts},
        {"clock_offsets", Json::array()},
        {"cpu", fact(&model::Process::cpu)},
        {"cores", fact(&model::Process::cores)},
        {"clock", fact(&model::Process::clock)},
        {"timer_cost_inner_ns", fact(&model::Process::timer_cost_inner)},
        {"timer_cost_outer_ns", fact(&model::Process::timer_cost_outer)},
        {"counters", overview.counters},
        {"params", overview.params},
        {"metadata", overview.metadata},
    };
    for (const auto& [thread, path] : overview.open_regions) {
        object["open_regions"].push_back({{"rank", thread.owner.rank},
                                          {"process", thread.owner.process},
                                          {"thread", thread.thread},
                                          {"path", path}});
    }
    for (const auto& [host, clock] : overview.clocks) {
        object["clock_offsets"].push_back(
            {{"host", host}, {"offset_ns", clock.offset}, {"error_ns", clock.error}});
    }
    for (const auto& [name, intervals] : overview.phases) {
        object["phases"].push_back({{"name", name}, {"intervals", intervals}});
    }

    // The CSV has a row for each leaf of the JSON, under its pointer.
    const auto rows = [leaves = object.flatten()](const Document::TakeRow& take) {
        for (const auto& [pointer, value] : leaves.items()) {
            take({{"key", pointer.substr(1)}, {"value", value}});
        }
    };
    return {std::move(object), rows, Json{{"key", ""}, {"value", ""}}};
}

Document diff_document(const analysis::Diff& diff) {
    const auto rows = [&diff](const Document::TakeRow& take) {
        for (const analysis::DiffSection& section : diff.sections) {
            for (const analysis::DiffRow& row : section.rows) {
                take(diff_row(diff, section, row));
            }
        }
    };
    return {{{"rows", nullptr},
             {"per_step", diff.per_step},
             {"before_runs", diff.before.runs},
             {"after_runs", diff.after.runs}},
            rows,
            diff_row(diff, {}, {})};
}

Document speedup_document(const analysis::Speedup& speedup) {
    Json object{{"runs", Json::array()}, {"rows", nullptr}, {"warnings", speedup.warnings}};
    for (const auto& [point, repeats] : speedup.runs) {
        object["runs"].push_back(scaling_row(Json::object(), point));
        object["runs"].back()["repeats"] = repeats;
    }
    const auto rows = [&speedup](const Document::TakeRow& take) {
        for (const auto& [path, points] : speedup.rows) {
            for (const analysis::Scaling& point : points) {
                take(scaling_row({{"path", path}}, point));
            }
        }
    };
    return {std::move(object), rows, scaling_row({{"path", Json::array()}}, {})};
}

Document comm_document(const analysis::Traffic& traffic) {
    Json object{{"rows", nullptr},
                {"ranks", traffic.ranks},
                {"sizes", Json::array()},
                {"calls", Json::array()},
                {"sites", Json::array()}};
    for (const auto& [size, volume] : traffic.sizes) {
        object["sizes"].push_back(
            with_size({{"messages", volume.messages}, {"bytes", volume.bytes}}, size));
    }
    for (const auto& [routine, size, calls] : traffic.calls) {
        object["calls"].push_back(with_calls(with_size({{"call", routine}}, size), calls));
    }
    for (const auto& [routine, site, calls] : traffic.sites) {
        object["sites"].push_back(with_calls(site_fields(routine, site), calls));
    }
    const auto rows = [&traffic](const Document::TakeRow& take) {
        for (const analysis::Traffic::Pair& pair : traffic.pairs) {
            take(pair_row(pair));
        }
    };
    return {std::move(object), rows, pair_row({})};
}

Document counters_document(const CounterList& list) {
    const auto rows = [&list](const Document::TakeRow& take) {
        for (const CounterList::Counter& counter : list.counters) {
            take(counter_row(counter));
        }
    };
    return {{{"rows", nullptr}, {"notes", list.notes}}, rows, counter_row({})};
}

} // namespace stepprof::render
