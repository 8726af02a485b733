#pragma once

// The requests whose messages have yet to be counted: receives, which tell their peer and size
// only when they complete, and persistent sends, which count each time that they are started.

#include "pmpi/handle_table.hpp"
#include "pmpi/world.hpp"

namespace stepprof::pmpi {

struct Pending {
    enum class Kind { Receive, PersistentReceive, PersistentSend };

    Kind kind = Kind::Receive;
    bool receiving = false; ///< A message is on its way to it.
    /// MPI may give a completed request's handle to another thread before we have forgotten it.
    /// This tells the two apart.
    std::uint64_t serial = 0;
    PeersOf peers;
    // Of a send:
    Rank peer = 0;
    std::int64_t bytes = 0;
};

using PendingRequests = HandleTable<MPI_Request, Pending>;

} // namespace stepprof::pmpi
