#pragma once

// What happens in a series of costs, one for each step.

#include "analysis/statistics/segments.hpp"

#include <string_view>

namespace stepprof::analysis {

/// With fewer, nothing can be told from noise.
inline constexpr std::size_t kLeastSteps = 8;

struct Pattern {
    enum class Kind { Shift, Trend, Periodic };

    Kind kind = Kind::Shift;
    std::size_t first = 0; ///< The first position that has the new level, the trend or a spike.
    std::size_t last = 0;  ///< The last one.
    std::size_t period = 0;
    double before = 0; ///< The old level, the start of the trend, or the cost between spikes.
    double after = 0;
    double added = 0; ///< From there to the end of the series, so that those of a series add up.
};

std::string_view word_for(Pattern::Kind kind);

struct Patterns {
    std::vector<Pattern> found; ///< Periods, and then the rest in order.
    std::vector<Segment> fit;
    /// Lone values that were set aside, and each add at least a twentieth to the sum.
    std::vector<std::size_t> outliers;
};

/// Only what changes the cost by `least_change`, as a fraction. There are at least kLeastSteps.
Patterns find_patterns(std::vector<double> series, double least_change);

} // namespace stepprof::analysis
