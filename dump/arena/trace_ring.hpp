#pragma once

// A thread's trace, on its way to the collector. The thread counts the records that it has written
// in its Position, so a cut says exactly which of them came before it. A record that moves the
// thread tells where it then is, so a reader that has missed some knows its way again at the next.

#include "dump/arena/memory.hpp"

#include <vector>

namespace stepprof::arena {

struct TraceRecord {
    enum class Kind : std::uint32_t {
        // These have a time in `wide`, and in `narrow` the node that is current from then on.
        Enter,
        Exit,
        Start, ///< The thread's time runs from here.
        Stop,
        StallBegin,
        StallEnd,

        Site, ///< `narrow` names the site of the call that has just ended.
        // A transfer takes three records, and belongs to the next Exit.
        Send, ///< This and the next two have the bytes in `wide`, and the peer in `narrow`.
        Receive,
        Collective,
        Envelope, ///< The communicator above the tag in `wide`, and the number in `narrow`.
        Posted,   ///< That time in `wide`, and the members in `narrow`.
    };

    std::int64_t wide;
    std::uint32_t narrow;
    Kind kind;
};

using StoredTraceRecord = std::array<Word<std::uint64_t>, 2>;

/// The most records that one event writes: it may end every open region.
inline constexpr std::uint64_t kRecordsPerEvent = kMaxDepth + 8;

/// Of a ring, in records. Its capacity is a power of two.
inline constexpr std::uint32_t kLeastRing = 4096;
inline constexpr std::uint32_t kLargestRing = std::uint32_t{1} << 24U;
static_assert(kLeastRing > 2 * kRecordsPerEvent);

/// Records that follow each other, from the thread's `first`.
struct TraceStretch {
    std::uint64_t first = 0;
    std::vector<TraceRecord> records;
};

/// Takes what a thread has written since the last call, by this collector or an earlier one. It
/// begins later if the thread has written over some of that. Throws Corrupt.
TraceStretch take_from_ring(const View& view, ThreadSlot& slot, std::uint64_t capacity);

} // namespace stepprof::arena
