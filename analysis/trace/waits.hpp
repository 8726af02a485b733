#pragma once

// The wait states of a trace, added up by who has waited where, and for whom.

#include "analysis/trace/wait_finder.hpp"

namespace stepprof::trace {

struct Waits {
    /// Where the calls of one side of a row were made.
    struct Place {
        Rank rank = 0;
        std::vector<std::string> path;
        std::optional<model::Site> site;
    };

    struct Row {
        WaitKind kind = WaitKind::LateSender;
        Place waiter;
        Place cause;
        std::int64_t count = 0;
        Nanoseconds time = 0;
        Nanoseconds longest = 0;
        Nanoseconds longest_at = 0; ///< When the longest began.
    };

    /// The sum of the rows that have something in common.
    template <class Key>
    struct Total {
        Key key = {};
        std::int64_t count = 0;
        Nanoseconds time = 0;
    };

    // Each of these has the most time first.
    std::vector<Row> rows;
    std::vector<Total<WaitKind>> kinds;
    std::vector<Total<Rank>> causes;

    Nanoseconds time = 0;
    // Sums over the threads whose waits were asked for.
    Nanoseconds traced = 0;
    Nanoseconds in_mpi = 0; ///< In point-to-point and collective calls.
    Summary summary;
};

/// The waits of the ranks that `waiters` selects. Their causes may be any of the trace's ranks.
Waits find_waits(const Trace& trace, const Selection& waiters = {});

} // namespace stepprof::trace
