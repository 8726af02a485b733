#include "analysis/query/profile_builder.hpp"

#include "utils/base/error.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace stepprof::analysis {

// NOLINTNEXTLINE(misc-use-internal-linkage): lookup by argument skips unnamed namespaces
auto fields_of(Either<Group> auto& group) {
    auto& [index, phase, step, rank, process, thread] = group;
    return std::tie(index, phase, step, rank, process, thread);
}

ProfileBuilder::ProfileBuilder(Query query, Scope scope) : scope_{scope} {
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

SectionSums& ProfileBuilder::sums_of(const Group& group) {
    SectionSums& sums = groups_[group];
    sums.outside_counts.resize(profile_.counters.size());
    return sums;
}

Renumbering ProfileBuilder::adopt(const std::vector<model::Path>& paths,
                                  const std::vector<std::string>& counters) {
    std::vector<std::string>& known = profile_.counters;
    Renumbering earlier{{}, std::vector<std::size_t>(known.size())};
    Renumbering ids{profile_.paths.adopt(paths), {}};
    for (const std::string& counter : counters) {
        const auto column = std::find(known.begin(), known.end(), counter);
        ids.columns.push_back(static_cast<std::size_t>(column - known.begin()));
        if (column == known.end()) {
            known.push_back(counter);
        }
    }
    earlier.counters = ids.counters = known.size();
    if (earlier.columns.size() < known.size()) {
        std::iota(earlier.columns.begin(), earlier.columns.end(), 0);
        for (auto& [group, sums] : groups_) {
            sums.align_counts(earlier);
        }
    }
    return ids;
}

ProfileBuilder::Destinations ProfileBuilder::destinations(const model::Snapshot& snapshot,
                                                          Steps& steps) {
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
        phases_.try_emplace(group.phase, process.index, appearances_++);
        SectionSums& section = sums_of(group);
        section.resident = std::max(section.resident, process.resident);
        ThreadSums& sums = section.threads[thread.key];
        sums.elapsed += thread.elapsed;
        sums.timer_cost_inner = process.timer_cost_inner;
        sums.timer_cost_outer = process.timer_cost_outer;
        sums.thinned_cost = process.thinned_cost;
        profile_.has_timer_cost |= process.timer_cost_outer > 0;
        Destination& destination = result[thread.key] = {&section, &sums};
        if (process.ending == model::Ending::Dump) {
            const StepTimes blank{process.index, process.step};
            destination.step = &steps.try_emplace({&section, process.index}, blank).first->second;
            step_of_interval_.try_emplace(process.index, process.step);
        }
    }
    return result;
}

void ProfileBuilder::add(const model::Snapshot& snapshot) {
    pooled_.add(snapshot, profile_, std::bind_front(&ProfileBuilder::group_of, this));
    Steps steps;
    const Destinations destination_of = destinations(snapshot, steps);
    if (destination_of.empty()) {
        return;
    }
    const Renumbering ids = adopt(snapshot.paths, snapshot.counters);
    latest_in_step_.resize(profile_.paths.all().size());

    profile_.measured = snapshot.measured;
    if (profile_.query.callers && !snapshot.callees.empty()) {
        throw Error{"--callers: the profile is flat, so who calls a region is not known"};
    }
    add_samples(snapshot.samples, &ThreadSums::own, destination_of, ids);
    add_samples(snapshot.callees, &ThreadSums::callees, destination_of, ids);
    add_other_tables(snapshot, destination_of, ids);
    for (const auto& [key, destination] : destination_of) {
        destination.thread->own.settle();
        destination.thread->callees.settle();
    }

    // Which bin a step falls in can be told only by whoever sees all the steps of its section.
    const bool sees_all =
        scope_ == Scope::Run || (scope_ == Scope::Bundle && profile_.query.by.rank);
    for (auto& [key, times] : steps) {
        SectionSums& section = *key.first;
        sees_all ? section.trends.add(times) : section.steps.push_back(std::move(times));
    }
}

/// A path has one entry, unless the threads of several sections take turns.
void ProfileBuilder::add_to_step(StepTimes& step, model::PathId path, Nanoseconds time) {
    std::size_t& position = latest_in_step_[static_cast<std::size_t>(path)];
    if (position >= step.spent.size() || step.spent[position].path != path) {
        position = step.spent.size();
        step.spent.push_back({path, 0});
    }
    step.spent[position].time += time;
}

void ProfileBuilder::add_samples(std::span<const model::Sample> samples,
                                 SampleSums ThreadSums::*sums, const Destinations& destination_of,
                                 const Renumbering& ids) {
    const bool is_aligned = ids.keeps_columns();
    model::Sample aligned;
    for (auto first = samples.begin(), last = first; first != samples.end(); first = last) {
        last = std::find_if(first, samples.end(),
                            [first](const auto& sample) { return sample.key != first->key; });
        const auto destination = destination_of.find(first->key);
        if (destination == destination_of.end()) {
            continue;
        }
        SampleSums& target = destination->second.thread->*sums;
        StepTimes* const step = profile_.query.trends ? destination->second.step : nullptr;
        target.reserve(static_cast<std::size_t>(last - first));
        for (const model::Sample& sample : std::span{first, last}) {
            if (!is_aligned) {
                aligned = sample;
                ids.align(aligned.counts);
            }
            target.add(ids(sample.path), is_aligned ? sample : aligned);
            if (step != nullptr) {
                add_to_step(*step, ids(sample.path), sample.exclusive);
            }
        }
    }
}

void ProfileBuilder::add_other_tables(const model::Snapshot& snapshot,
                                      const Destinations& destination_of, const Renumbering& ids) {
    for (const model::Value& value : snapshot.values) {
        if (const auto destination = destination_of.find(value.key);
            destination != destination_of.end()) {
            destination->second.section->add(value);
        }
    }
    for (const model::Estimate& estimate : snapshot.estimates) {
        if (const auto destination = destination_of.find(estimate.key);
            destination != destination_of.end()) {
            destination->second.thread->add(estimate, ids);
        }
    }
    std::set<SampleSums*> sampled;
    model::Sample sample;
    sample.counts.resize(ids.counters, model::kNotMeasured);
    for (const model::Hits& hits : snapshot.hits) {
        if (const auto first = destination_of.lower_bound({hits.owner, 0});
            first != destination_of.end() && first->first.owner == hits.owner) {
            sample.calls = hits.count;
            sample.exclusive = hits.time;
            SampleSums& process = first->second.section->sampled[{hits.owner, 0}].own;
            process.add(ids(hits.path), sample);
            sampled.insert(&process);
        }
    }
    std::for_each(sampled.begin(), sampled.end(), std::mem_fn(&SampleSums::settle));
}

void ProfileBuilder::close_ranks() {
    const std::vector<bool> in_start_up = start_up_paths(profile_.paths.all());
    RowAdder adder{profile_};
    for (auto& [group, sums] : groups_) {
        sums.close_ranks(profile_.query, in_start_up, adder);
    }
    pooled_.close_ranks();
}

std::string ProfileBuilder::to_bytes() const {
    return to_wire(profile_.paths.all(), profile_.counters, profile_.has_timer_cost, groups_,
                   phases_, appearances_, step_of_interval_, profile_.reduced, pooled_);
}

void ProfileBuilder::add_part(std::string_view bytes) {
    ProfileBuilder part{profile_.query};
    std::vector<model::Path> paths;
    from_wire(bytes, paths, part.profile_.counters, part.profile_.has_timer_cost, part.groups_,
              part.phases_, part.appearances_, part.step_of_interval_, part.profile_.reduced,
              part.pooled_);

    const Renumbering ids = adopt(paths, part.profile_.counters);
    profile_.has_timer_cost |= part.profile_.has_timer_cost;
    profile_.reduced.add(part.profile_.reduced);
    pooled_.add(part.pooled_, ids);
    for (auto& [group, sums] : part.groups_) {
        sums_of(group).add(std::move(sums), ids, profile_.query);
    }
    for (auto [phase, appearance] : part.phases_) {
        appearance.second += appearances_;
        auto& first = phases_.try_emplace(phase, appearance).first->second;
        first = std::min(first, appearance);
    }
    appearances_ += part.appearances_;
    step_of_interval_.merge(part.step_of_interval_);
}

Profile ProfileBuilder::finish() && {
    close_ranks();
    Trends all_steps;
    for (const auto& [index, step] : step_of_interval_) {
        all_steps.add({index, step});
    }
    profile_.steps = all_steps.steps();
    while (!groups_.empty()) {
        const auto first = groups_.extract(groups_.begin());
        profile_.sections.push_back(first.mapped().finish(first.key(), profile_));
    }
    // Phases come as they did in the run rather than by name, and what has none comes last.
    phases_[std::nullopt] = {std::numeric_limits<std::int64_t>::max(), 0};
    const auto moment = [this](const Section& section) {
        return std::pair{section.group.index, phases_.at(section.group.phase)};
    };
    std::stable_sort(
        profile_.sections.begin(), profile_.sections.end(),
        [&](const Section& left, const Section& right) { return moment(left) < moment(right); });
    pooled_.correct(profile_);
    return std::move(profile_);
}

} // namespace stepprof::analysis
