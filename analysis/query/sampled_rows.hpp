#pragma once

// The functions that sampling has found, as rows of a flat profile.

#include "analysis/query/rows.hpp"

namespace stepprof::analysis {

/// Each of `processes` is one thread, with its hits as calls. Takes its time out of what its
/// threads have outside every region, as far as that goes, since the rows will account for it.
/// Returns how much that was.
Nanoseconds deduct_sampled(const Threads& processes, Threads& threads);

/// A function that is a region too keeps the row that has been measured.
void merge_sampled(const RowSums& sampled, Section& section, Profile& profile);

} // namespace stepprof::analysis
