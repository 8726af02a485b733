#pragma once

// All threads of a trace as one sequence of events.

#include "analysis/trace/trace.hpp"

namespace stepprof::trace {

/// What a merge has come across.
struct Summary {
    std::int64_t events = 0;   ///< Entries, exits and transfers, without ghosts.
    std::int64_t lost = 0;     ///< Events that were dropped in recording.
    std::int64_t messages = 0; ///< With both ends.
    std::int64_t unmatched_sends = 0;
    std::int64_t unmatched_receives = 0;
    std::int64_t collectives = 0;
    std::int64_t partial_collectives = 0; ///< Those of them that lack a rank.
    std::int64_t cut_calls = 0;   ///< MPI calls that go on past the end of their thread's trace.
    std::int64_t corrections = 0; ///< How often a clock was put forward.
    Nanoseconds largest_correction = 0;
    /// Calls that were let go because partners wait for each other in a circle, as no run can.
    std::int64_t contradictions = 0;
    Nanoseconds compensation = 0; ///< The most that has been taken out of any thread's time.
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
    std::vector<std::string> warnings; ///< That were given about the trace as it was recorded.
};

/// The links mean something only if the event has a transfer.
using TakeEvent = std::function<void(const Event& event, const Links& links)>;

/// Gives every event in the order of its corrected time. Each thread keeps its order, a Receive
/// comes after its Send, and a Collective after the entries that it cannot do without. It holds a
/// segment for each thread, and the messages that are on their way.
Summary merge(const Trace& trace, const TakeEvent& take);

} // namespace stepprof::trace
