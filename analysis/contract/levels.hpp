#pragma once

// The statistics of learning. They work on logarithms, so that a difference is a ratio.

#include <cstddef>
#include <span>
#include <vector>

namespace stepprof::contract {

/// The standard deviation of normal values about 0 that have the same median size as these.
double robust_deviation(std::vector<double> deviations);

/// The positions at which a series moves to another level, ascending, with 0 and its end. A level
/// lasts for at least `shortest` values, and differs by more than both `least_change` and the
/// noise.
std::vector<std::size_t> level_edges(std::span<const double> series, std::size_t shortest,
                                     double least_change);

/// The median of `count` values with this noise, drawn toward 0 after James and Stein: wholly where
/// noise explains it, and hardly at all where it is far larger.
double shrunk(double median, double noise, std::size_t count);

/// How far from the centre 95% of new values fall. `deviations` are from the centre of a few values
/// out of `runs` runs, and `usual` is the standard deviation of many more that are like them.
double prediction_margin(std::span<const double> deviations, double usual, std::size_t runs);

} // namespace stepprof::contract
