#include "analysis/query/thread_tree.hpp"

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
    return part_of(time, times(calls, timer_cost_outer));
}

void PathSums::add(const PathSums& other) {
    own.add(other.own);
    below.add(other.below);
    timer_cost += other.timer_cost;
}

ThreadTree::ThreadTree(std::size_t counters) {
    blank_.own.counts.resize(counters);
    blank_.below.counts.resize(counters);
}

ThreadTree::ThreadTree(const ThreadSums& thread, const model::PathTable& paths,
                       std::size_t counters, bool compensate)
    : ThreadTree{counters} {
    for (const auto& [path, sample] : thread.own) {
        at_path(path).own = sample;
    }
    for (const auto& [path, sample] : thread.callees) {
        at_path(path).below = sample;
    }
    const double inner = thread.timer_cost_inner;
    const double outer = thread.timer_cost_outer;
    std::map<PathId, std::int64_t> calls_made;
    // A parent that this adds lies ahead of the iterator.
    for (auto& [path, sums] : *this) {
        const std::int64_t calls_below = sums.below.calls;
        sums.below.add(sums.own);
        if (paths[path].parent > kEmptyPath) {
            at_path(paths[path].parent).below.add(sums.below);
        }
        const double own_cost = times(sums.own.calls, inner);
        sums.timer_cost = part_of(sums.below.exclusive, own_cost + times(calls_below, outer));
        if (compensate) {
            calls_made[paths[path].parent] += sums.own.calls;
            sums.below.exclusive -= sums.timer_cost;
            sums.own.exclusive -=
                part_of(sums.own.exclusive, own_cost + times(calls_made[path], outer - inner));
            // The empty path holds nothing else, and elsewhere the two are clamped separately.
            sums.own.exclusive = std::min(sums.own.exclusive, sums.below.exclusive);
            sums.below.exclusive = path == kEmptyPath ? sums.own.exclusive : sums.below.exclusive;
        }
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
                flat.at_path(chain).own.add(sums.own);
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
