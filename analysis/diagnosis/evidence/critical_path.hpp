#pragma once

// The chain of work that a traced run has waited for: from its end back through each wait to the
// rank that caused it.

#include "analysis/diagnosis/evidence/totals.hpp"
#include "analysis/trace/waits.hpp"

namespace stepprof::diagnosis {

/// One path's part in it. Times are exclusive.
struct Passage {
    Time critical = 0;
    std::int64_t critical_calls = 0; ///< That end on the critical path.
    Time mean = 0;                   ///< Over the ranks' first threads.
    std::int64_t most_calls = 0;     ///< Of any of them.
    std::map<Rank, Time> ranks;      ///< Where the critical time lies.
};

struct Traced {
    trace::Waits waits;
    Time span = 0;         ///< The length of the critical path, without MPI's start-up.
    bool is_whole = false; ///< It has every rank, so the critical path can be followed.
    std::map<Names, Passage> passages;
    std::map<ThreadKey, Time> stalls; ///< For room in the trace's buffer.
};

/// Holds 16 bytes for each wait.
Traced follow_critical_path(const trace::Trace& trace);

} // namespace stepprof::diagnosis
