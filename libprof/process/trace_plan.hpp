#pragma once

// What the options ask of a rank's trace.

#include "dump/arena/identity.hpp"
#include "utils/base/options.hpp"

namespace stepprof::runtime {

/// Its ring is 0 if the rank is never to be traced.
arena::TracePlan plan_trace(const RecordingOptions& options, Rank rank);

bool traces_any_rank(const RecordingOptions& options, Rank ranks);

} // namespace stepprof::runtime
