#pragma once

#include "dump/model/snapshot.hpp"

#include <map>
#include <vector>

namespace stepprof::analysis {

/// Counts steps as their intervals go by, and keeps each path's time over them in bounded memory:
/// whenever the bins are full, neighbours are joined.
class Trends {
public:
    static constexpr std::size_t kBins = 64;

    /// For each process that ended an interval by a dump, in the order of the intervals.
    void enter(const model::Process& process);

    /// Adds to the step that was entered last.
    void add(model::PathId path, Nanoseconds time);

    [[nodiscard]] std::int64_t steps() const { return static_cast<std::int64_t>(steps_); }

    /// The mean per step in each bin.
    [[nodiscard]] std::vector<double> means(model::PathId path) const;

private:
    std::int64_t latest_index_ = -1;
    std::int64_t latest_step_ = 0;
    std::size_t steps_ = 0;
    std::size_t steps_per_bin_ = 1;
    std::map<model::PathId, std::vector<Nanoseconds>> bins_;
};

} // namespace stepprof::analysis
