#pragma once

#include "utils/base/limits.hpp"
#include "utils/base/time.hpp"

#include <cmath>

namespace stepprof {

/// A time that has been worked out rather than measured, within the range of a figure.
inline Nanoseconds nearest_time(double time) noexcept {
    return time > 0 ? std::llround(std::fmin(time, static_cast<double>(kLargestFigure))) : 0;
}

/// The time of `calls` calls, from a few that were timed. Each of those stands for a number of
/// calls, its weight; `weight` is the sum of these, and `weighted_time` that of weight times time.
inline Nanoseconds estimated_time(std::int64_t calls, std::int64_t weight,
                                  Nanoseconds weighted_time) noexcept {
    return weight > 0
               ? nearest_time(static_cast<double>(calls) * static_cast<double>(weighted_time) /
                              static_cast<double>(weight))
               : 0;
}

} // namespace stepprof
