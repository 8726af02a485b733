#include "analysis/compare/efficiency.hpp"

#include "analysis/query/waiting.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <algorithm>

namespace stepprof::analysis {
namespace {

/// A name may hold a slash itself, so it is matched from the end, a region at a time.
bool ends_in(const std::vector<model::Path>& paths, std::size_t id, std::string_view wanted) {
    for (; id > 0 && wanted.ends_with(paths[id].name);
         id = static_cast<std::size_t>(paths[id].parent)) {
        wanted.remove_suffix(paths[id].name.size());
        if (!wanted.ends_with('/')) {
            return wanted.empty();
        }
        wanted.remove_suffix(1);
    }
    return false;
}

std::optional<double> fraction(Nanoseconds part, Nanoseconds whole) {
    return whole > 0 ? std::optional{ratio(part, whole)} : std::nullopt;
}

} // namespace

std::vector<EfficiencyBuilder::Use>
EfficiencyBuilder::uses_of(const std::vector<model::Path>& paths) {
    const std::optional<std::string>& region = result_.query.region;
    const std::vector<bool> in_start_up = start_up_paths(paths);
    const std::vector<Waiting> waiting = waiting_paths(paths);
    std::vector<bool> inside(paths.size(), !region);
    std::vector<Use> uses(paths.size(), region ? Use::Ignored : Use::Useful);
    for (std::size_t id = 1; id < paths.size(); ++id) {
        inside[id] = inside[static_cast<std::size_t>(paths[id].parent)];
        if (region && !inside[id]) {
            inside[id] = ends_in(paths, id, *region);
            found_region_ |= inside[id];
            names_.insert(paths[id].name);
        }
        if (inside[id] && !in_start_up[id]) {
            uses[id] = waiting[id] == Waiting::No ? Use::Useful : Use::Waiting;
        } else {
            uses[id] = Use::Ignored;
        }
    }
    return uses;
}

EfficiencyBuilder::Sums& EfficiencyBuilder::sums_of(const std::string& phase) {
    const auto [position, added] = positions_.try_emplace(phase, phases_.size());
    if (added) {
        phases_.emplace_back().phase = phase.empty() ? std::nullopt : std::optional{phase};
    }
    return phases_[position->second];
}

void EfficiencyBuilder::add(const model::Snapshot& snapshot) {
    const EfficiencyQuery& query = result_.query;
    if (!snapshot.measured.times) {
        throw Error{"it has no times"};
    }
    require_ranks(snapshot, "the load balance");
    if (query.region && !snapshot.callees.empty()) {
        throw Error{"its profile is flat, so what lies inside a region is not known"};
    }
    if (whole_.workers.empty()) {
        result_.over_threads = query.over_threads.value_or(snapshot.header.ranks == 1);
    }
    const std::vector<Use> uses = uses_of(snapshot.paths);
    std::map<model::ThreadKey, Spent> spent;
    for (const model::Thread& thread : snapshot.threads) {
        if (thread.key.owner.process == 0 && (result_.over_threads || thread.key.thread == 0)) {
            spent.try_emplace(thread.key);
        }
    }
    for (const model::Sample& sample : snapshot.samples) {
        const Use use = uses[static_cast<std::size_t>(sample.path)];
        const bool idle = sample.path == model::kEmptyPath && sample.key.thread != 0;
        if (const auto worker = spent.find(sample.key);
            worker != spent.end() && use != Use::Ignored && !idle) {
            worker->second.elapsed += sample.exclusive;
            worker->second.useful += use == Use::Useful ? sample.exclusive : 0;
        }
    }
    for (const model::Process& process : snapshot.processes) {
        for (auto worker = spent.lower_bound({process.key, 0});
             worker != spent.end() && worker->first.owner == process.key &&
             selects(query.selection, process);
             ++worker) {
            whole_.add(process, worker->first, worker->second);
            if (query.by_phase) {
                sums_of(process.phase).add(process, worker->first, worker->second);
            }
        }
    }
}

void EfficiencyBuilder::Sums::add(const model::Process& process, const model::ThreadKey& worker,
                                  const Spent& spent) {
    Spent& sum = workers[worker];
    sum.elapsed += spent.elapsed;
    sum.useful += spent.useful;
    merged |= process.first_index != process.index;

    Interval& interval = intervals[process.index];
    interval.ranks += worker.thread == 0 ? 1 : 0;
    interval.useful += spent.useful;
    if (spent.useful > interval.most) {
        interval.most = spent.useful;
        interval.busiest = worker;
    }
}

EfficiencySection EfficiencyBuilder::Sums::section() const {
    EfficiencySection section;
    section.phase = phase;
    section.workers = std::ssize(workers);
    Nanoseconds useful = 0;
    for (const auto& [worker, spent] : workers) {
        useful += spent.useful;
        section.elapsed = std::max(section.elapsed, spent.elapsed);
        if (spent.useful > section.max_useful || worker == workers.begin()->first) {
            section.max_useful = spent.useful;
            section.busiest = worker;
        }
    }
    section.mean_useful = useful / std::max<std::int64_t>(section.workers, 1);
    section.load_balance = fraction(section.mean_useful, section.max_useful);
    section.communication = fraction(section.max_useful, section.elapsed);
    section.parallel = fraction(section.mean_useful, section.elapsed);
    section.steps = steps(section);
    return section;
}

std::optional<StepEfficiency>
EfficiencyBuilder::Sums::steps(const EfficiencySection& section) const {
    // Dumps are not at exactly the same moment, which lets the ideal time pass the real one a
    // little.
    constexpr double slack = 1.05;
    const auto ranks = std::count_if(workers.begin(), workers.end(),
                                     [](const auto& worker) { return worker.first.thread == 0; });
    Nanoseconds ideal = 0;
    std::map<model::ThreadKey, Straggler> stragglers;
    for (const auto& [index, interval] : intervals) {
        if (interval.ranks != ranks) {
            return std::nullopt;
        }
        ideal += interval.most;
        if (const Nanoseconds excess = interval.most - interval.useful / section.workers;
            excess > 0) {
            Straggler& straggler = stragglers[interval.busiest];
            straggler = {interval.busiest, straggler.intervals + 1, straggler.excess + excess};
        }
    }
    if (merged || intervals.size() < 2 || ideal == 0) {
        return std::nullopt;
    }
    StepEfficiency result{std::ssize(intervals), {}, {}, ratio(section.mean_useful, ideal), {}};
    if (ratio(ideal, section.elapsed) <= slack) {
        ideal = std::min(ideal, section.elapsed);
        result.serialization = ratio(section.max_useful, ideal);
        result.transfer = ratio(ideal, section.elapsed);
        result.balance = ratio(section.mean_useful, ideal);
    }
    for (const auto& [worker, straggler] : stragglers) {
        result.stragglers.push_back(straggler);
    }
    std::stable_sort(
        result.stragglers.begin(), result.stragglers.end(),
        [](const auto& left, const auto& right) { return left.excess > right.excess; });
    return result;
}

Efficiency EfficiencyBuilder::finish() && {
    if (const auto& region = result_.query.region; region && !found_region_) {
        const auto nearest = nearest_word(*region, {names_.begin(), names_.end()});
        throw Error{"it has no region " + quote(*region) +
                    (nearest ? "; did you mean " + quote(*nearest) + "?" : "")};
    }
    result_.whole = whole_.section();
    std::stable_partition(phases_.begin(), phases_.end(),
                          [](const Sums& sums) { return sums.phase.has_value(); });
    for (const Sums& sums : phases_) {
        result_.phases.push_back(sums.section());
    }
    return std::move(result_);
}

void compare_computation(Efficiency& efficiency, const Efficiency& reference, bool weak) {
    const auto relate = [weak](EfficiencySection& section, const EfficiencySection& base) {
        if (section.mean_useful > 0 && base.mean_useful > 0) {
            const double scaling = ratio(base.mean_useful, section.mean_useful) *
                                   (weak ? 1 : ratio(base.workers, section.workers));
            section.computation_scaling = scaling;
            section.global = scaling * section.parallel.value_or(0);
        }
    };
    relate(efficiency.whole, reference.whole);
    for (EfficiencySection& section : efficiency.phases) {
        for (const EfficiencySection& base : reference.phases) {
            if (base.phase == section.phase) {
                relate(section, base);
            }
        }
    }
}

} // namespace stepprof::analysis
