#pragma once

// What the wrappers add to a trace. The two ends of a message find each other without any message
// of ours: each rank counts its messages by peer, communicator and tag, in which order MPI delivers
// them, and each derives the same id for a communicator from its members and its age.

#include "pmpi/call.hpp"

#include <optional>

namespace stepprof::pmpi {

[[gnu::always_inline]] inline bool is_tracing() noexcept {
    return bridge::tracing.load(std::memory_order_relaxed);
}

/// What is known of a message before it has been passed.
struct Envelope {
    std::uint32_t communicator = 0;
    std::int32_t tag = 0;
    std::uint32_t number = kNoNumber; ///< A receive with a wildcard gets it when it completes.
    Nanoseconds posted = 0;
    std::uint64_t turn = ~std::uint64_t{0}; ///< See ReceiveOrder. A blocking receive is the latest.
};

// The rest is for when is_tracing(). Peers are world ranks.

Envelope envelope_for(MPI_Comm comm, int tag) noexcept;

/// For a receive that the call under way posts.
void post(Envelope& envelope, std::optional<Rank> peer) noexcept;

/// For a receive that was posted, and has been cancelled.
void withdraw(const Envelope& envelope, std::optional<Rank> peer) noexcept;

void trace_send(const Envelope& envelope, Rank peer, std::int64_t bytes) noexcept;
void trace_receive(const Envelope& envelope, Rank peer, int tag, std::int64_t bytes) noexcept;

namespace rules {

// The rules that traced_calls.txt names.
void trace_rooted(const Call& call, int root, MPI_Comm comm) noexcept;
void trace_collective(const Call& call, MPI_Comm comm) noexcept;
void name_communicator(const Call& call, const Communicators& made) noexcept;

} // namespace rules
} // namespace stepprof::pmpi
