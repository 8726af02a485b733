#include "analysis/render/documents.hpp"

#include "analysis/render/control.hpp"
#include "analysis/render/json_values.hpp"
#include "dump/model/words.hpp"
#include "utils/base/units.hpp"

namespace stepprof::render {
namespace {

using analysis::Profile;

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

Json reduced_object(const analysis::Reduced& reduced) {
    if (reduced.kind == Reduction::None) {
        return nullptr;
    }
    return {{"kind", model::word_for(reduced.kind)},
            {"ranks_per_pool", ratio(reduced.members, reduced.pools)},
            {"rank_error", reduced.has_ranks() ? Json(reduced.error) : Json(nullptr)}};
}

using Metrics = std::span<const analysis::Metric>;

/// The row's fields after those of `fields`.
Json profile_row(Json fields, const analysis::Row& row, const Profile& profile, Metrics metrics) {
    const auto timed = [&profile](auto figure) {
        return profile.measured.times ? Json(figure) : Json(nullptr);
    };
    fields["path"] = profile.names(row);
    const bool sampled = row.basis == analysis::Row::Basis::Sampled;
    fields["calls"] = profile.measured.calls && !sampled ? Json(row.calls) : Json(nullptr);
    fields["inclusive_ns"] = sampled ? Json(nullptr) : timed(row.inclusive);
    fields["exclusive_ns"] = timed(row.exclusive);
    fields["shortest_ns"] = or_null(row.shortest);
    fields["longest_ns"] = or_null(row.longest);
    fields["estimated"] = row.basis != analysis::Row::Basis::Measured;
    const bool has_threads = !sampled && profile.reduced.has_ranks();
    const analysis::RankSpread& spread = row.over_ranks;
    const auto of_ranks = [&](auto figure) { return spread.known ? timed(figure) : Json(nullptr); };
    fields["threads"] = has_threads ? Json(row.threads) : Json(nullptr);
    fields["mean_inclusive_ns"] = has_threads ? timed(row.mean_inclusive) : Json(nullptr);
    fields["max_inclusive_ns"] = sampled ? Json(nullptr) : of_ranks(spread.max);
    fields["ranks"] = spread.known ? Json(spread.ranks) : Json(nullptr);
    fields["rank_min_ns"] = of_ranks(spread.min);
    fields["rank_mean_ns"] = of_ranks(spread.mean);
    fields["rank_max_ns"] = of_ranks(spread.max);
    fields["slowest_rank"] = of_ranks(spread.slowest);
    fields["imbalance"] = of_ranks(spread.imbalance());
    fields["timer_cost_ns"] = profile.has_timer_cost ? Json(row.timer_cost) : Json(nullptr);
    fields["inclusive_error_ns"] = sampled ? Json(nullptr) : timed(row.inclusive_error);
    fields["exclusive_error_ns"] = timed(row.exclusive_error);
    fields["hits"] = sampled ? Json(row.hits) : Json(nullptr);
    if (profile.reduced.kind != Reduction::None) {
        fields["rank_error_ns"] = of_ranks(spread.error);
    }
    Json& counters = fields["counters"] = Json::object();
    for (std::size_t i = 0; i < profile.counters.size(); ++i) {
        Json& counter = counters[profile.counters[i]];
        if (const auto& figures = row.counters[i]) {
            counter = {{"inclusive", figures->inclusive}, {"exclusive", figures->exclusive}};
        }
    }
    for (const analysis::Metric& metric : metrics) {
        fields["metrics"][metric.name()] = {{"inclusive", or_null(metric.of(row, true))},
                                            {"exclusive", or_null(metric.of(row, false))}};
    }
    return fields;
}

/// `object` with the profile's rows and values. The CSV also has the fields of `label`.
Document profile_document(Json object, const Profile& profile, Json label, Metrics metrics) {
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
    Json& memory = object["memory"] = Json::array();
    for (const analysis::Section& section : profile.sections) {
        memory.push_back(group_fields(section.group, profile.query.by));
        memory.back()["resident_bytes"] = or_null(section.resident);
    }
    object["reduced"] = reduced_object(profile.reduced);
    const auto rows = [&profile, metrics](const Document::TakeRow& take) {
        for (const analysis::Section& section : profile.sections) {
            const Json group = group_fields(section.group, profile.query.by);
            for (const analysis::Row& row : section.rows) {
                take(profile_row(group, row, profile, metrics));
            }
        }
    };
    analysis::Row example;
    example.counters.assign(profile.counters.size(), analysis::CounterFigures{});
    return {std::move(object), rows, profile_row(std::move(label), example, profile, metrics)};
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
    Json fields{{"call", routine}};
    fields.update(site_object(site));
    return fields;
}

Json counter_row(const CounterList::Counter& counter) {
    return {{"name", counter.name}, {"kind", counter.kind}, {"description", counter.description}};
}

} // namespace

Document report_document(const Profile& profile, Metrics metrics,
                         const std::vector<std::string>& warnings) {
    return profile_document({{"rows", nullptr}, {"values", nullptr}, {"warnings", warnings}},
                            profile, group_fields({}, profile.query.by), metrics);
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
    const Nanoseconds elapsed = profile.sections.empty() ? 0 : profile.sections.front().elapsed;
    object["elapsed_ns"] = profile.measured.times ? Json(elapsed) : Json(nullptr);
    object["files"] = std::vector<std::string>(period.files.begin(), period.files.end());
    object["missing_ranks"] = period.missing_ranks;
    object["first_index"] = period.first_index();
    return profile_document(std::move(object), profile, label, {});
}

Document info_document(const analysis::Overview& overview) {
    const auto fact = [&](auto model::Process::*member) {
        return overview.first ? if_known((*overview.first).*member) : Json(nullptr);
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
        {"every_ns", if_known(overview.every)},
        {"started_unix_ns", if_known(overview.started_unix)},
        {"elapsed_ns", overview.measured.times ? Json(overview.elapsed) : Json(nullptr)},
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
        {"actions", Json::array()},
        {"reduced", reduced_object(overview.reduced)},
    };
    for (const analysis::Action& action : overview.actions) {
        object["actions"].push_back(action_object(action));
    }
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

Document comm_document(const analysis::Traffic& traffic) {
    Json object{{"rows", nullptr},        {"ranks", traffic.ranks},
                {"sizes", Json::array()}, {"calls", Json::array()},
                {"sites", Json::array()}, {"reduced", reduced_object(traffic.reduced)}};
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
    return {{{"rows", nullptr}, {"warnings", list.warnings}}, rows, counter_row({})};
}

} // namespace stepprof::render
