#pragma once

// Classes of ranks that differ by no more than a tolerance, for --reduce classes. The same ranks
// always give the same classes. `stepprof clusters` looks for gaps instead, and bounds nothing.

#include <cstddef>
#include <vector>

namespace stepprof::collector {

/// What one rank has done. Those that are compared have the same columns.
struct Behaviour {
    std::vector<double> times; ///< Exclusive.
    std::vector<double> counts;
};

struct RankClass {
    std::vector<std::size_t> members; ///< Positions, in ascending order.
    std::size_t representative = 0;   ///< The member whose times are nearest to the mean.
    std::vector<double> errors;       ///< Each member's distances from the mean times, added up.
};

/// A member's error is at most `tolerance` of its own time, and each of its counts is within
/// `tolerance` of the class's mean.
std::vector<RankClass> classify(const std::vector<Behaviour>& ranks, double tolerance);

} // namespace stepprof::collector
