#pragma once

#include "analysis/query/profile_builder.hpp"

#include <optional>
#include <string>
#include <vector>

namespace stepprof::analysis {

/// A time at one number of workers, against the same at the fewest. Repeats give their median.
struct Scaling {
    std::int64_t workers = 0;
    std::optional<Nanoseconds> elapsed; ///< Nothing where the path does not occur.
    std::optional<double> speedup;
    std::optional<double> efficiency;
};

struct SpeedupRun {
    Scaling scaling;
    std::int64_t repeats = 0;
};

struct SpeedupRow {
    std::vector<std::string> path;
    std::vector<Scaling> points; ///< From the slowest thread's inclusive time, one for each run.
};

struct Speedup {
    std::vector<SpeedupRun> runs; ///< By workers.
    std::vector<SpeedupRow> rows; ///< Depth first, as in the run with the fewest workers.
    std::vector<std::string> warnings;
    bool has_workers = false; ///< As in a Section, of any run.
};

/// A strong-scaling profile of ungrouped readings. Those with equal workers count as repeats.
/// Throws an Error unless there are at least two numbers of workers.
Speedup speedup_profile(const std::vector<Reading>& readings);

/// Keeps the `count` rows that take longest in any run.
void keep_top(Speedup& speedup, std::size_t count);

} // namespace stepprof::analysis
