#include "analysis/query/thread_tree.hpp"

#include "utils/base/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stepprof::analysis {
namespace {

using model::kEmptyPath;
using model::PathId;

/// For samples with the same counters. Assigning would take a call even where there are none.
inline void copy_figures(model::Sample& target, const model::Sample& source) {
    target.calls = source.calls;
    target.exclusive = source.exclusive;
    target.shortest = source.shortest;
    target.longest = source.longest;
    for (std::size_t i = 0; i < source.counts.size(); ++i) {
        target.counts[i] = source.counts[i];
    }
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
    blank_.sums.own.counts.resize(counters);
    blank_.sums.below.counts.resize(counters);
}

void ThreadTree::clear() {
    for (const PathId path : paths_) {
        nodes_[static_cast<std::size_t>(path)].is_used = false;
    }
    paths_.clear();
}

inline ThreadTree::Node& ThreadTree::at_path(PathId path) {
    Node& node = nodes_[static_cast<std::size_t>(path)];
    if (!node.is_used) {
        PathSums& sums = node.sums;
        copy_figures(sums.own, blank_.sums.own);
        copy_figures(sums.below, blank_.sums.below);
        sums.doubt_below = sums.own_doubt = {};
        sums.timer_cost = sums.untimed = sums.cost_of_calls = 0;
        node.cost_below = node.cost_around = 0;
        node.is_used = true;
        paths_.push_back(path);
    }
    return node;
}

/// Leaves the paths in order, so that parents come before their children.
void ThreadTree::add_ancestors(const model::PathTable& paths) {
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
    for (std::size_t i = 0; i < paths_.size(); ++i) {
        if (const PathId parent = paths[paths_[i]].parent; parent > kEmptyPath) {
            at_path(parent);
        }
    }
    if (!std::is_sorted(paths_.begin(), paths_.end())) {
        std::sort(paths_.begin(), paths_.end());
    }
}

void ThreadTree::assign(const ThreadSums& thread, const model::PathTable& paths, bool compensate) {
    clear();
    nodes_.resize(paths.all().size(), blank_);
    Nanoseconds elapsed = 0;
    for (const model::Sample& sample : thread.own) {
        copy_figures(at_path(sample.path).sums.own, sample);
        elapsed += sample.exclusive;
    }
    for (const model::Sample& sample : thread.callees) {
        copy_figures(at_path(sample.path).sums.below, sample);
    }
    add_estimates(thread);
    add_ancestors(paths);
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot use libstdc++'s views
    for (auto path = paths_.rbegin(); path != paths_.rend(); ++path) {
        Node& node = nodes_[static_cast<std::size_t>(*path)];
        PathSums& sums = node.sums;
        sums.below.add(sums.own);
        const auto cost_at = [&thread, &sums](double of_timed_call) {
            return cost_of(sums.own.calls - sums.untimed, of_timed_call) +
                   cost_of(sums.untimed, thread.thinned_cost);
        };
        const double inner = cost_at(thread.timer_cost_inner);
        const double outer = cost_at(thread.timer_cost_outer);
        if (const PathId id = paths[*path].parent; id >= kEmptyPath) {
            Node& parent = nodes_[static_cast<std::size_t>(id)];
            parent.cost_around += outer - inner;
            if (id != kEmptyPath) {
                parent.sums.below.add(sums.below);
                parent.cost_below += node.cost_below + outer;
            }
        }
        sums.cost_of_calls = part_of(elapsed, outer);
        sums.timer_cost = part_of(sums.below.exclusive, inner + node.cost_below);
        if (compensate) {
            sums.below.exclusive -= sums.timer_cost;
            sums.own.exclusive -= part_of(sums.own.exclusive, inner + node.cost_around);
            // The empty path holds nothing else, and elsewhere the two are clamped separately.
            sums.own.exclusive = std::min(sums.own.exclusive, sums.below.exclusive);
            sums.below.exclusive = *path == kEmptyPath ? sums.own.exclusive : sums.below.exclusive;
        }
    }
}

void ThreadTree::add_estimates(const ThreadSums& thread) {
    for (const auto& [paths, estimate] : thread.estimates) {
        // A processor overlaps a short call with its neighbours, but not when a timer lies between,
        // and a probe runs code that has gone cold.
        const Doubt doubt{estimate.variance,
                          std::fmax(0, cost_of(untimed_calls(estimate), thread.timer_cost_inner))};
        PathSums& sums = at_path(paths.first).sums;
        sums.untimed += untimed_calls(estimate);
        sums.own_doubt.add(doubt);
        sums.doubt_below.add(doubt);
        PathSums& payer = at_path(paths.second).sums;
        payer.own_doubt.add(doubt);
        payer.doubt_below.add(paths.second == kEmptyPath ? doubt : Doubt{});
    }
}

const ThreadTree::Chains& ThreadTree::chains_of(PathId path, model::PathTable& paths,
                                                bool callers) {
    Chains& chains = chains_[static_cast<std::size_t>(path)];
    if (chains.paths.empty()) {
        const std::size_t longest = callers ? std::numeric_limits<std::size_t>::max() : 1;
        chains.repeated = repeated_chain(path, paths, longest);
        chains.paths = {region_of(path, paths)};
        for (PathId frame = paths[path].parent; callers && frame > kEmptyPath;
             frame = paths[frame].parent) {
            chains.paths.push_back(region_of(frame, paths, chains.paths.back()));
        }
        nodes_.resize(paths.all().size(), blank_);
    }
    return chains;
}

void ThreadTree::assign_flat(const ThreadTree& tree, model::PathTable& paths, bool callers) {
    clear();
    chains_.resize(tree.nodes_.size());
    for (auto path = tree.paths_.rbegin(); path != tree.paths_.rend(); ++path) {
        const Chains& chains = chains_of(*path, paths, callers);
        for (std::size_t i = 0; i < chains.paths.size(); ++i) {
            PathSums& sums = at_path(chains.paths[i]).sums;
            i < chains.repeated ? sums.add_own(tree[*path]) : sums.add(tree[*path]);
        }
    }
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
