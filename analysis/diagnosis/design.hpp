#pragma once

// A two-level design for delays. Each factor is high in half of the trials, and any two are
// independent of each other, so that a few runs give the effects of all.

#include "analysis/diagnosis/environment.hpp"
#include "analysis/diagnosis/finding.hpp"
#include "utils/base/delay.hpp"

namespace stepprof::diagnosis {

inline constexpr std::size_t kMostFactors = 6;

/// For each trial, its delays. A low factor has a delay of 0, which costs what a delay's timing
/// does.
std::vector<std::vector<Delay>> trials_for(const std::vector<Factor>& factors);

/// Nothing if no delay has been added.
std::optional<Sensitivity> sensitivity_of(std::size_t factor, const std::vector<Factor>& factors,
                                          const std::vector<Results::Trial>& trials);

} // namespace stepprof::diagnosis
