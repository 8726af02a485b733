#include "analysis/query/thread_tree.hpp"

#include "utils/base/estimate.hpp"

#include <cmath>
#include <limits>

namespace stepprof::analysis {
namespace {

using model::kEmptyPath;
using model::PathId;

/// A cost from a file may be anything, and none can exceed the time that it is part of.
Nanoseconds part_of(Nanoseconds time, double cost) {
    return cost > 0 ? std::min<Nanoseconds>(
                          time, std::llround(std::fmin(cost, static_cast<double>(time))))
                    : 0;
}

double times(std::int64_t calls, double cost) {
    return static_cast<double>(calls) * cost;
}

std::int64_t untimed_calls(const model::Estimate& estimate) {
    return std::max<std::int64_t>(0, estimate.calls - estimate.probes);
}

/// The longest chain, from the innermost region of `path` outwards, that a call further out on
/// `path` has too. That call's inclusive time covers this one's.
std::size_t repeated_chain(PathId path, const model::PathTable& paths, std::size_t enough) {
    std::size_t longest = 0;
    for (PathId outer = paths[path].parent; outer > kEmptyPath && longest < enough;
         outer = paths[outer].parent) {
        std::size_t length = 0;
        for (PathId left = path, right = outer;
             right != kEmptyPath && length < enough && paths[left].name == paths[right].name;
             left = paths[left].parent, right = paths[right].parent) {
            ++length;
        }
        longest = std::max(longest, length);
    }
    return longest;
}

} // namespace

Nanoseconds ThreadSums::timer_cost() const {
    std::int64_t calls = 0;
    Nanoseconds time = 0;
    for (const auto& [path, sample] : own) {
        calls += sample.calls;
        time += sample.exclusive;
    }
    std::int64_t untimed = 0;
    for (const auto& [paths, estimate] : estimates) {
        untimed += untimed_calls(estimate);
    }
    return part_of(time, times(calls - untimed, timer_cost_outer) + times(untimed, thinned_cost));
}

void Doubt::add(const Doubt& other) {
    variance += other.variance;
    slack += other.slack;
}

Nanoseconds Doubt::error() const {
    constexpr double normal_quantile = 1.96;
    return nearest_time(normal_quantile * std::sqrt(variance) + slack);
}

void PathSums::add(const PathSums& other) {
    add_own(other);
    below.add(other.below);
    timer_cost += other.timer_cost;
    doubt_below.add(other.doubt_below);
}

void PathSums::add_own(const PathSums& other) {
    own.add(other.own);
    own_doubt.add(other.own_doubt);
    untimed += other.untimed;
    cost_of_calls += other.cost_of_calls;
}

ThreadTree::ThreadTree(std::size_t counters) {
    blank_.own.counts.resize(counters);
    blank_.below.counts.resize(counters);
}

ThreadTree::ThreadTree(const ThreadSums& thread, const model::PathTable& paths,
                       std::size_t counters, bool compensate)
    : ThreadTree{counters} {
    Nanoseconds elapsed = 0;
    for (const auto& [path, sample] : thread.own) {
        at_path(path).own = sample;
        elapsed += sample.exclusive;
    }
    for (const auto& [path, sample] : thread.callees) {
        at_path(path).below = sample;
    }
    add_estimates(thread);
    struct Costs {
        double below = 0;  ///< Of all the calls below a path,
        double around = 0; ///< and what those that it makes itself leave in its exclusive time.
    };
    std::map<PathId, Costs> costs;
    // A parent that this adds lies ahead of the iterator.
    for (auto& [path, sums] : *this) {
        sums.below.add(sums.own);
        if (paths[path].parent > kEmptyPath) {
            at_path(paths[path].parent).below.add(sums.below);
        }
        const auto cost_at = [&thread, calls = sums.own.calls,
                              untimed = sums.untimed](double of_timed_call) {
            return times(calls - untimed, of_timed_call) + times(untimed, thread.thinned_cost);
        };
        const double inner = cost_at(thread.timer_cost_inner);
        const double outer = cost_at(thread.timer_cost_outer);
        const Costs own = costs[path];
        Costs& parent = costs[paths[path].parent];
        parent.below += paths[path].parent > kEmptyPath ? own.below + outer : 0;
        parent.around += outer - inner;
        sums.cost_of_calls = part_of(elapsed, outer);
        sums.timer_cost = part_of(sums.below.exclusive, inner + own.below);
        if (compensate) {
            sums.below.exclusive -= sums.timer_cost;
            sums.own.exclusive -= part_of(sums.own.exclusive, inner + own.around);
            // The empty path holds nothing else, and elsewhere the two are clamped separately.
            sums.own.exclusive = std::min(sums.own.exclusive, sums.below.exclusive);
            sums.below.exclusive = path == kEmptyPath ? sums.own.exclusive : sums.below.exclusive;
        }
    }
}

void ThreadTree::add_estimates(const ThreadSums& thread) {
    for (const auto& [paths, estimate] : thread.estimates) {
        // A processor overlaps a short call with its neighbours, but not when a timer lies between.
        const Doubt doubt{estimate.variance, std::fmax(0, times(untimed_calls(estimate),
                                                                thread.timer_cost_inner / 2))};
        PathSums& sums = at_path(paths.first);
        sums.untimed += untimed_calls(estimate);
        sums.own_doubt.add(doubt);
        sums.doubt_below.add(doubt);
        PathSums& payer = at_path(paths.second);
        payer.own_doubt.add(doubt);
        payer.doubt_below.add(paths.second == kEmptyPath ? doubt : Doubt{});
    }
}

ThreadTree ThreadTree::flattened(model::PathTable& paths, bool callers) const {
    const std::size_t longest = callers ? std::numeric_limits<std::size_t>::max() : 1;
    ThreadTree flat{blank_.own.counts.size()};
    for (const auto& [path, sums] : *this) {
        if (path == kEmptyPath) {
            flat.at_path(path) = sums;
        }
        const std::size_t repeated = repeated_chain(path, paths, longest);
        PathId chain = kEmptyPath;
        std::size_t length = 0;
        for (PathId frame = path; frame != kEmptyPath && length < longest;
             frame = paths[frame].parent) {
            chain = region_of(frame, paths, chain);
            if (++length > repeated) {
                flat.at_path(chain).add(sums);
            } else {
                flat.at_path(chain).add_own(sums);
            }
        }
    }
    return flat;
}

PathId region_of(PathId path, model::PathTable& paths, PathId parent) {
    if (path == kEmptyPath) {
        return path;
    }
    model::Path region = paths[path];
    region.parent = parent;
    return paths.intern(region);
}

} // namespace stepprof::analysis
