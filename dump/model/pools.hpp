#pragma once

// In a reduced run, the processes of a pool share one set of rows, which are the sums of theirs.
// The tables of samples, messages, calls, estimates and hits are pooled; the others never are.

#include "dump/model/snapshot.hpp"

namespace stepprof::model {

/// Whether a thread has a part in its pool's rows. One that the cut has missed has none.
inline bool takes_part(const Thread& thread) {
    return thread.late == 0 || thread.elapsed > 0;
}

/// Adds up the rows of each pool that `snapshot.members` lists, thread by thread. Messages lose
/// their peers.
void pool_rows(Snapshot& snapshot);

/// For a valid snapshot: gives each member an equal share of its pool's rows, so that whatever adds
/// up ranks gets exact sums. A share is no measurement; analysis/query/reduced.hpp has what keeps
/// it from passing for one. Throws an Error if the result would be too large.
void share_out(Snapshot& snapshot);

/// Part of validate().
void validate_pools(const Snapshot& snapshot);

} // namespace stepprof::model
