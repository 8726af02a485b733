#pragma once

// How far the busiest member of a crew is above the mean, path by path.

#include "analysis/diagnosis/evidence/crew.hpp"

namespace stepprof::diagnosis {

/// Those of several periods add up.
struct Excess {
    Time most = 0; ///< Of any member in the path.
    Time mean = 0;
    /// The path's part in the busiest member's excess. Over all paths it is the time that an even
    /// share of the work would save.
    Time loss = 0;
    /// The rest of most less mean. It costs time only if the members meet between this path and the
    /// one that makes up for it.
    Time latent = 0;
    std::map<ThreadKey, Time> blame; ///< Who is behind the loss.

    void add(const Excess& other);
};

using Excesses = std::map<PathId, Excess>;

Excesses weigh(const Crew& crew, const Loads& loads);

Time loss_of(const Excesses& excesses);

} // namespace stepprof::diagnosis
