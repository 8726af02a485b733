#pragma once

// A thinned call leaves its time with its caller. Slices keep it there, so that they add up
// exactly, and it is moved by estimate only for a file.

#include "dump/collector/slice.hpp"

namespace stepprof::collector {

/// Moves each estimate's time from its payer to its path, and notes how much that was. A payer
/// never gives more than it has, so a thread's times still add up to its elapsed time.
void apply_estimates(Slice& slice);

/// The reverse.
void undo_estimates(Slice& slice);

} // namespace stepprof::collector
