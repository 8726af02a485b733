#pragma once

// The requests whose messages have yet to be counted: receives, which tell their peer and size
// only when they complete, and persistent sends, which count each time that they are started.

#include "pmpi/handle_table.hpp"
#include "pmpi/tracing.hpp"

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
    bool receiving = false;       ///< A message is on its way to it.
    std::optional<Rank> peer;     ///< A world rank. Nothing for a receive from any source.
    const Peers* peers = nullptr; ///< Held, for translating that source.
    std::int64_t bytes = 0;       ///< Of a send or a collective.
    Envelope envelope = {};       ///< Only for a trace.
};

using PendingTable = HandleTable<MPI_Request, Pending>;
inline constinit PendingTable pending_requests;

inline void remember(MPI_Request request, const Pending& pending) noexcept {
    const auto table = pending_requests.access();
    if (Pending* entry = table.add(request)) {
        *entry = pending;
    }
}

inline void count_received(Call& call, const Pending& receive, const MPI_Status& status) noexcept {
    // Otherwise it is MPI_PROC_NULL, or the MPI_ANY_SOURCE of an empty status.
    if (receive.peer || status.MPI_SOURCE >= 0) {
        const Rank peer =
            receive.peer ? *receive.peer : world_rank(receive.peers, status.MPI_SOURCE);
        call.passed(Direction::Received, peer, bytes_in(status));
        if (is_tracing()) [[unlikely]] {
            const Envelope& envelope = receive.envelope;
            trace_receive(envelope, peer,
                          envelope.tag != MPI_ANY_TAG ? envelope.tag : status.MPI_TAG,
                          bytes_in(status));
        }
    }
}

} // namespace stepprof::pmpi
