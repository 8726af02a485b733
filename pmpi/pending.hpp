#pragma once

// The requests whose messages have yet to be counted: receives, which tell their peer and size
// only when they complete, and persistent sends, which count each time that they are started.

#include "pmpi/call.hpp"
#include "pmpi/handle_table.hpp"

#include <optional>

namespace stepprof::pmpi {

struct Pending {
    enum class Kind : std::uint8_t {
        Receive,
        PersistentReceive,
        PersistentSend,
        PersistentCollective
    };

    Kind kind = Kind::Receive;
    bool receiving = false; ///< A message is on its way to it.
    /// MPI may give a completed request's handle to another thread before we have forgotten it.
    /// This tells the two apart.
    std::uint32_t serial = 0;
    std::optional<Rank> peer;     ///< A world rank. Nothing for a receive from any source.
    const Peers* peers = nullptr; ///< Held, for translating that source.
    std::int64_t bytes = 0;       ///< Of a send or a collective.
};

inline constinit HandleTable<MPI_Request, Pending> pending_requests;

inline void count_received(Call& call, const Pending& receive, const MPI_Status& status) noexcept {
    if (receive.peer) {
        call.passed(Direction::Received, *receive.peer, bytes_in(status));
    } else {
        call.received(receive.peers, status);
    }
}

} // namespace stepprof::pmpi
