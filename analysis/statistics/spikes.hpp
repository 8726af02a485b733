#pragma once

// Single steps that stand out of a series.

#include <cstddef>
#include <span>
#include <vector>

namespace stepprof::analysis {

struct PeriodicSpike {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t period = 0;
    std::size_t count = 0;
    double usual = 0; ///< The median of the values beside the spikes.
    double peak = 0;  ///< The median of the spikes.
};

/// The standard deviation of what is new in each value, whatever spikes and shifts there are.
double noise_of(std::span<const double> series);

/// Finds the spikes that come every so many steps and are `least_change` above their neighbours, as
/// a fraction, and levels them. Where their height changes, each height is given by itself.
std::vector<PeriodicSpike> remove_periodic_spikes(std::vector<double>& series, double least_change);

/// Levels the excursions of one or two steps that are far outside the noise.
void remove_outliers(std::vector<double>& series);

} // namespace stepprof::analysis
