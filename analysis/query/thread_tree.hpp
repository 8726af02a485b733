#pragma once

// One thread's paths with their inclusive figures.

#include "dump/model/path_table.hpp"

#include <functional>
#include <map>

namespace stepprof::analysis {

/// What a thread has been given by the snapshots so far.
struct ThreadSums {
    using Samples = std::map<model::PathId, model::Sample>;

    Samples own;
    Samples callees; ///< As in a snapshot.
    /// By path, and then by payer.
    std::map<std::pair<model::PathId, model::PathId>, model::Estimate> estimates;
    /// Of a call, as seen from inside and from outside its region.
    double timer_cost_inner = 0;
    double timer_cost_outer = 0;
    double thinned_cost = 0; ///< Both, for a call that is not timed.

    /// What the timers have added to the thread's time.
    [[nodiscard]] Nanoseconds timer_cost() const;
};

/// How uncertain an estimated time is.
struct Doubt {
    double variance = 0;
    double slack = 0; ///< For what more probes would not remove.

    void add(const Doubt& other);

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

/// Children come before their parents.
class ThreadTree : public std::map<model::PathId, PathSums, std::greater<>> {
public:
    explicit ThreadTree(std::size_t counters);

    /// With `compensate`, its times are without the timers' cost, and at least 0.
    ThreadTree(const ThreadSums& thread, const model::PathTable& paths, std::size_t counters,
               bool compensate);

    PathSums& at_path(model::PathId path) { return try_emplace(path, blank_).first->second; }

    /// A path for each region, and with `callers` for each chain of its callers, innermost first.
    /// They are added to `paths`.
    [[nodiscard]] ThreadTree flattened(model::PathTable& paths, bool callers) const;

private:
    void add_estimates(const ThreadSums& thread);

    PathSums blank_;
};

/// The innermost region of `path`, as a child of `parent`.
model::PathId region_of(model::PathId path, model::PathTable& paths,
                        model::PathId parent = model::kEmptyPath);

} // namespace stepprof::analysis
