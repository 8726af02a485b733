#pragma once

// Cuts a series into pieces that are each level or straight. The noise of one step carries over
// into the next, so it wanders; a piece is kept only if it explains more than such wandering does.

#include <cstddef>
#include <span>
#include <vector>

namespace stepprof::analysis {

inline constexpr std::size_t kShortestSegment = 3;

struct Segment {
    std::size_t begin = 0;
    std::size_t end = 0;
    double middle = 0; ///< The mean of its values.
    double slope = 0;  ///< A step; 0 if it is level.

    [[nodiscard]] double at(std::size_t position) const {
        return middle +
               slope * (static_cast<double>(position) - static_cast<double>(begin + end - 1) / 2);
    }
};

/// The pieces, in order. The series has at least kShortestSegment values and no outliers.
std::vector<Segment> segment(std::span<const double> series);

} // namespace stepprof::analysis
