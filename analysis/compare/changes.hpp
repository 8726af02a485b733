#pragma once

// When the regions of one run changed.

#include "analysis/query/step_series.hpp"
#include "analysis/statistics/patterns.hpp"

namespace stepprof::analysis {

struct ChangedSeries {
    std::vector<std::string> path;
    std::vector<double> times; ///< Of each step.
    Patterns patterns;
};

struct Changes {
    bool ticks = false;
    double least_change = 0;
    std::vector<StepLabel> steps;
    std::int64_t examined = 0; ///< The regions with at least 1% of the time.
    ChangedSeries total; ///< The steps' elapsed times. It has no path, and ticks have no patterns.
    std::vector<ChangedSeries> rows; ///< Those with a pattern, the costliest first.
};

/// Throws an Error if there are too few steps.
Changes find_changes(StepSeries series, double least_change);

} // namespace stepprof::analysis
