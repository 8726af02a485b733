#pragma once

// When the regions of one run changed.

#include "analysis/query/step_series.hpp"
#include "analysis/statistics/patterns.hpp"

namespace stepprof::analysis {

struct ChangedSeries {
    std::vector<std::string> path;
    std::vector<double> times; ///< Of each step.
    Patterns patterns;
    std::string phase = {}; ///< If the region has only one.
};

struct Changes {
    bool ticks = false;
    double least_change = 0;
    std::vector<StepLabel> steps;
    std::int64_t examined = 0; ///< The regions with at least 1% of the time.
    ChangedSeries total; ///< The steps' elapsed times. It has no path, and ticks have no patterns.
    std::vector<ChangedSeries> rows; ///< Those with a pattern, the costliest first.
    /// False where phases count their steps by themselves.
    bool numbers_rise = true;

    /// In the program's step numbers if those rise, and else as a count of steps.
    [[nodiscard]] std::int64_t period_of(const Pattern& pattern) const;

    [[nodiscard]] std::optional<std::string> phase_of(const ChangedSeries& series,
                                                      std::size_t position) const {
        return series.phase.empty() ? steps[position].phase : series.phase;
    }
};

/// Throws an Error if there are too few steps.
Changes find_changes(StepSeries series, double least_change);

} // namespace stepprof::analysis
