#pragma once

#include "analysis/contract/contract.hpp"

namespace stepprof::contract {

/// The least radius of a time. A few runs in a row vary less than runs on different days do.
inline constexpr double kUsualTolerance = 0.25;

/// The stages of each phase, from the observations of one or more runs. Steps are first clustered
/// by their intrinsics, and each class is then cut where its pace changes for good.
std::vector<Stage> learn_stages(const std::vector<std::vector<Observation>>& runs,
                                double tolerance = kUsualTolerance);

/// The mean radius of the stages' times, each by its share of the run.
double usual_radius(const std::vector<Stage>& stages);

} // namespace stepprof::contract
