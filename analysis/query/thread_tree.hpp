#pragma once

// One thread's paths with their inclusive figures.

#include "analysis/query/thread_sums.hpp"
#include "dump/model/path_table.hpp"

namespace stepprof::analysis {

/// How uncertain an estimated time is.
struct Doubt {
    double variance = 0;
    double slack = 0; ///< For what more probes would not remove.

    void add(const Doubt& other) {
        variance += other.variance;
        slack += other.slack;
    }

    /// Half the width of its 95% interval, with the slack.
    [[nodiscard]] Nanoseconds error() const;
};

struct PathSums {
    model::Sample own;
    model::Sample below;        ///< Of everything from the path down.
    Nanoseconds timer_cost = 0; ///< In the time of `below`, as it was measured.
    Doubt doubt_below;
    // Of `own`:
    Doubt own_doubt;
    std::int64_t untimed = 0;
    Nanoseconds cost_of_calls = 0;

    void add(const PathSums& other);
    void add_own(const PathSums& other);
};

auto fields_of(Either<PathSums> auto& sums) {
    auto& [own, below, timer_cost, doubt_below, own_doubt, untimed, cost_of_calls] = sums;
    return std::tie(own, below, timer_cost, doubt_below, own_doubt, untimed, cost_of_calls);
}

/// It is used for one thread after another, and then allocates nothing.
class ThreadTree {
public:
    explicit ThreadTree(std::size_t counters);

    /// With `compensate`, its times are without the timers' cost, and at least 0.
    void assign(const ThreadSums& thread, const model::PathTable& paths, bool compensate);

    /// A path for each region of `tree`, and with `callers` for each chain of its callers,
    /// innermost first. They are added to `paths`. Both must be the same in every call.
    void assign_flat(const ThreadTree& tree, model::PathTable& paths, bool callers);

    [[nodiscard]] const std::vector<model::PathId>& paths() const { return paths_; }
    [[nodiscard]] const PathSums& operator[](model::PathId path) const {
        return nodes_[static_cast<std::size_t>(path)].sums;
    }

private:
    struct Node {
        PathSums sums;
        double cost_below = 0; ///< Of all the calls below the path,
        double cost_around =
            0; ///< and what those that it makes itself leave in its exclusive time.
        bool is_used = false;
    };

    /// The flat paths that a path's figures go to.
    struct Chains {
        std::vector<model::PathId> paths;
        std::size_t repeated = 0; ///< The first few get its inclusive figures from further out.
    };

    void clear();
    Node& at_path(model::PathId path);
    void add_estimates(const ThreadSums& thread);
    void add_ancestors(const model::PathTable& paths);
    const Chains& chains_of(model::PathId path, model::PathTable& paths, bool callers);

    Node blank_;
    std::vector<Node> nodes_; ///< By path.
    std::vector<model::PathId> paths_;
    std::vector<Chains> chains_; ///< By path.
};

/// The innermost region of `path`, as a child of `parent`.
model::PathId region_of(model::PathId path, model::PathTable& paths,
                        model::PathId parent = model::kEmptyPath);

} // namespace stepprof::analysis
