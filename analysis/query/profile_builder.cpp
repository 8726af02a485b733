#include "analysis/query/profile_builder.hpp"

#include "utils/base/error.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::analysis {

namespace {

template <class Key, class Figures>
void add_under(std::map<Key, Figures>& sums, const Key& key, const Figures& figures) {
    if (const auto [sum, added] = sums.try_emplace(key, figures); !added) {
        sum->second.add(figures);
    }
}

Nanoseconds start_up_time(const ThreadSums& thread, const std::vector<bool>& in_start_up) {
    Nanoseconds time = 0;
    for (const ThreadSums::Samples* samples : {&thread.own, &thread.callees}) {
        for (const auto& [path, sample] : *samples) {
            time += in_start_up[static_cast<std::size_t>(path)] ? sample.exclusive : 0;
        }
    }
    return time;
}

std::vector<std::int64_t> outside_counts(const std::map<model::ThreadKey, ThreadSums>& threads,
                                         std::size_t counters) {
    std::vector<std::int64_t> sums(counters);
    for (const auto& [key, thread] : threads) {
        if (const auto outside = thread.own.find(model::kEmptyPath);
            key.thread == 0 && outside != thread.own.end()) {
            for (std::size_t i = 0; i < counters; ++i) {
                sums[i] += std::max<std::int64_t>(0, outside->second.counts[i]);
            }
        }
    }
    return sums;
}

} // namespace

ProfileBuilder::ProfileBuilder(Query query) {
    query.by.rank |= query.by.process;
    query.by.phase |= query.by.interval;
    query.flat |= query.callers;
    query.trends &= !query.callers;
    query.sampled &= query.flat && !query.callers && !query.by.thread;
    profile_.query = std::move(query);
}

Group ProfileBuilder::group_of(const model::Process& process, std::int32_t thread) const {
    const Grouping& by = profile_.query.by;
    Group group;
    group.index = by.interval || by.tick ? process.index : 0;
    if (by.phase && !process.phase.empty()) {
        group.phase = process.phase;
    }
    if (by.interval && process.ending == model::Ending::Dump) {
        group.step = process.step;
    }
    group.rank = by.rank ? process.key.rank : 0;
    group.process = by.process ? process.key.process : 0;
    group.thread = by.thread ? thread : 0;
    return group;
}

/// Where each of the snapshot's counters is among the profile's. One that is new was not measured
/// in anything that has been added so far.
std::vector<std::size_t> ProfileBuilder::counter_columns(const model::Snapshot& snapshot) {
    std::vector<std::string>& known = profile_.counters;
    const std::size_t before = known.size();
    std::vector<std::size_t> columns;
    for (const std::string& counter : snapshot.counters) {
        const auto column = std::find(known.begin(), known.end(), counter);
        columns.push_back(static_cast<std::size_t>(column - known.begin()));
        if (column == known.end()) {
            known.push_back(counter);
        }
    }
    if (known.size() > before) {
        for (auto& [group, accumulator] : groups_) {
            for (auto& [key, thread] : accumulator.threads) {
                for (auto& [path, sum] : thread.own) {
                    sum.counts.resize(known.size(), model::kNotMeasured);
                }
            }
        }
    }
    return columns;
}

ProfileBuilder::Destinations ProfileBuilder::destinations(const model::Snapshot& snapshot) {
    std::map<model::ProcessKey, const model::Process*> selected;
    for (const model::Process& process : snapshot.processes) {
        if (selects(profile_.query.selection, process)) {
            selected[process.key] = &process;
        }
    }
    Destinations result;
    for (const model::Thread& thread : snapshot.threads) {
        const auto owner = selected.find(thread.key.owner);
        if (owner == selected.end()) {
            continue;
        }
        const model::Process& process = *owner->second;
        const Group group = group_of(process, thread.key.thread);
        phase_order_.emplace(group.phase, phase_order_.size());
        Accumulator& accumulator = groups_[group];
        accumulator.elapsed[thread.key] += thread.elapsed;
        accumulator.resident = std::max(accumulator.resident, process.resident);
        const bool in_a_step = process.ending == model::Ending::Dump;
        if (in_a_step) {
            accumulator.trends.enter(process);
            all_steps_.enter(process);
        }
        ThreadSums& sums = accumulator.threads[thread.key];
        sums.timer_cost_inner = process.timer_cost_inner;
        sums.timer_cost_outer = process.timer_cost_outer;
        sums.thinned_cost = process.thinned_cost;
        profile_.has_timer_cost |= process.timer_cost_outer > 0;
        result[thread.key] = {&accumulator, &sums, in_a_step};
    }
    return result;
}

void ProfileBuilder::add(const model::Snapshot& snapshot) {
    const auto destination_of = destinations(snapshot);
    if (destination_of.empty()) {
        return;
    }
    const std::vector<std::size_t> columns = counter_columns(snapshot);
    const std::vector<model::PathId> ids = profile_.paths.adopt(snapshot.paths);

    profile_.measured = snapshot.measured;
    if (profile_.query.callers && !snapshot.callees.empty()) {
        throw Error{"--callers: the profile is flat, so who calls a region is not known"};
    }

    model::Sample aligned;
    for (const auto& [samples, sums] : {std::pair{&snapshot.samples, &ThreadSums::own},
                                        {&snapshot.callees, &ThreadSums::callees}}) {
        for (const model::Sample& sample : *samples) {
            const auto destination = destination_of.find(sample.key);
            if (destination == destination_of.end()) {
                continue;
            }
            aligned = sample;
            aligned.counts.assign(profile_.counters.size(), model::kNotMeasured);
            for (std::size_t i = 0; i < columns.size(); ++i) {
                aligned.counts[columns[i]] = sample.counts[i];
            }
            const auto [accumulator, thread, in_a_step] = destination->second;
            const model::PathId path = ids[static_cast<std::size_t>(sample.path)];
            add_under(thread->*sums, path, aligned);
            if (in_a_step && profile_.query.trends) {
                accumulator->trends.add(path, sample.exclusive);
            }
        }
    }
    add_other_tables(snapshot, destination_of, ids);
}

void ProfileBuilder::add_other_tables(const model::Snapshot& snapshot,
                                      const Destinations& destination_of,
                                      const std::vector<model::PathId>& ids) {
    for (const model::Value& value : snapshot.values) {
        if (const auto destination = destination_of.find(value.key);
            destination != destination_of.end()) {
            add_under(destination->second.accumulator->values, value.name, value);
        }
    }
    for (const model::Estimate& estimate : snapshot.estimates) {
        if (const auto destination = destination_of.find(estimate.key);
            destination != destination_of.end()) {
            model::Estimate& sum = destination->second.thread
                                       ->estimates[{ids[static_cast<std::size_t>(estimate.path)],
                                                    ids[static_cast<std::size_t>(estimate.payer)]}];
            sum.calls += estimate.calls;
            sum.probes += estimate.probes;
            sum.variance += estimate.variance;
        }
    }
    for (model::Hits hits : snapshot.hits) {
        if (const auto first = destination_of.lower_bound({hits.owner, 0});
            first != destination_of.end() && first->first.owner == hits.owner) {
            hits.path = ids[static_cast<std::size_t>(hits.path)];
            first->second.accumulator->sampled.add(hits);
        }
    }
}

void ProfileBuilder::fill_rows(Section& section, Accumulator& accumulator) {
    const Query& query = profile_.query;
    const bool outside_is_idle = section.threads > section.ranks;
    section.sampled = accumulator.sampled.total();
    if (query.sampled) {
        const Nanoseconds deducted = accumulator.sampled.deduct_from(accumulator.threads);
        section.work = outside_is_idle ? 0 : deducted;
    }
    section.rows = make_rows(accumulator.threads, section.ranks,
                             query.trends ? &accumulator.trends : nullptr, profile_);
    for (Row& row : section.rows) {
        row.idle = row.path == model::kEmptyPath && outside_is_idle;
        section.work += row.idle || !profile_.counts_once(row) ? 0 : row.exclusive;
    }
    if (query.sampled) {
        accumulator.sampled.merge_into(section, profile_);
    }
    std::stable_partition(section.rows.begin(), section.rows.end(),
                          [](const Row& row) { return !row.idle; });
    section.work = std::max(section.work, section.elapsed);
}

Profile ProfileBuilder::finish() && {
    const Query& query = profile_.query;
    profile_.steps = all_steps_.steps();
    const std::vector<bool> in_start_up = start_up_paths(profile_.paths.all());
    for (auto& [group, accumulator] : groups_) {
        Section& section = profile_.sections.emplace_back();
        section.group = group;
        section.threads = std::ssize(accumulator.elapsed);
        section.steps = accumulator.trends.steps();
        struct RankTimes {
            Nanoseconds elapsed = 0;
            Nanoseconds start_up = 0;
        };
        std::map<Rank, RankTimes> ranks;
        for (const auto& [key, elapsed] : accumulator.elapsed) {
            const ThreadSums& thread = accumulator.threads.at(key);
            RankTimes& rank = ranks[key.owner.rank];
            rank.elapsed =
                std::max(rank.elapsed, elapsed - (query.compensate ? thread.timer_cost() : 0));
            rank.start_up = std::max(rank.start_up, start_up_time(thread, in_start_up));
        }
        for (const auto& [rank, times] : ranks) {
            section.elapsed = std::max(section.elapsed, times.elapsed);
            section.running = std::max(section.running, times.elapsed - times.start_up);
        }
        section.ranks = std::ssize(ranks);
        section.outside_counts = outside_counts(accumulator.threads, profile_.counters.size());
        if (accumulator.resident != model::kNotMeasured) {
            section.resident = accumulator.resident;
        }
        fill_rows(section, accumulator);
        for (const auto& [name, value] : accumulator.values) {
            section.values.push_back(value);
        }
    }
    // Phases come as they did in the run rather than by name, and what has none comes last.
    phase_order_[std::nullopt] = phase_order_.size();
    const auto moment = [this](const Section& section) {
        return std::pair{section.group.index, phase_order_.at(section.group.phase)};
    };
    std::stable_sort(
        profile_.sections.begin(), profile_.sections.end(),
        [&](const Section& left, const Section& right) { return moment(left) < moment(right); });
    return std::move(profile_);
}

Reading read_run(const Run& run, const Query& query) {
    OverviewBuilder overview;
    ProfileBuilder profile{query};
    const auto skipped = run.for_each(query.series(), [&](const model::Snapshot& snapshot) {
        overview.add(snapshot);
        profile.add(snapshot);
    });
    return {overview.finish(run.listing(), skipped), std::move(profile).finish()};
}

} // namespace stepprof::analysis
