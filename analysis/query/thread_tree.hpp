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
    /// Of a call, as seen from inside and from outside its region.
    double timer_cost_inner = 0;
    double timer_cost_outer = 0;

    /// What the timers have added to the thread's time.
    [[nodiscard]] Nanoseconds timer_cost() const;
};

struct PathSums {
    model::Sample own;
    model::Sample below;        ///< Of everything from the path down.
    Nanoseconds timer_cost = 0; ///< In the time of `below`, as it was measured.

    void add(const PathSums& other);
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
    PathSums blank_;
};

/// The innermost region of `path`, as a child of `parent`.
model::PathId region_of(model::PathId path, model::PathTable& paths,
                        model::PathId parent = model::kEmptyPath);

} // namespace stepprof::analysis
