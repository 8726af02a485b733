#pragma once

// The data model of traces. A trace file holds segments, each a stretch of one thread's events that
// can be read by itself. docs/format.md describes every field.

#include "dump/model/snapshot.hpp"

namespace stepprof::model {

/// Files store these numbers.
enum class EventKind : std::int32_t {
    Enter = 0,
    Exit = 1,
    /// A region is open here, though its call does not begin here: at the start of a segment, or
    /// round a call whose callers are not traced, as on an OpenMP worker.
    GhostEnter = 2,
    GhostExit = 3,
    // Each of these three has a Transfer, and lies within the MPI call that is its path.
    Send = 4,       ///< At the start of the call.
    Receive = 5,    ///< At the end of the call that has completed it.
    Collective = 6, ///< At the end of a blocking collective call.
    /// From here to the StallEnd that follows, the thread has waited for room in its buffer.
    StallBegin = 7,
    StallEnd = 8,
};

constexpr bool opens(EventKind kind) {
    return kind == EventKind::Enter || kind == EventKind::GhostEnter;
}

constexpr bool closes(EventKind kind) {
    return kind == EventKind::Exit || kind == EventKind::GhostExit;
}

constexpr bool has_transfer(EventKind kind) {
    return EventKind::Send <= kind && kind <= EventKind::Collective;
}

inline constexpr SiteId kNoSite = -1;

/// The regions that are open are always all the ancestors of one path. An event's path is the one
/// that it opens or closes, and otherwise the innermost that is open.
struct Event {
    Nanoseconds time = 0;
    EventKind kind = EventKind::Enter;
    PathId path = kEmptyPath;
    SiteId site = kNoSite; ///< Of an MPI call, at its Exit and at its transfers.

    bool operator==(const Event&) const = default;
};

/// One end of a message, or one rank's part in a collective call. The two ends of a message agree
/// in communicator, tag and number, and so do all the parts of a collective.
struct Transfer {
    Rank peer = kOutsideWorld; ///< A world rank. For a collective, its root if it has one.
    std::int32_t tag = 0;
    std::int64_t communicator = 0; ///< 0 is MPI_COMM_WORLD.
    /// How many came before it: messages between these ranks with this communicator and tag, or
    /// collective calls on this communicator. kNotMeasured if that is not known.
    std::int64_t number = 0;
    std::int64_t bytes = 0;
    /// When the call that started it began. For a receive, that may be an earlier MPI_Irecv.
    Nanoseconds posted = 0;
    Rank members = 0; ///< For a collective, how many ranks take part.

    [[nodiscard]] bool is_possible() const;
    bool operator==(const Transfer&) const = default;
};

/// The most events of a segment, which bounds what a reader holds for each thread.
inline constexpr std::int64_t kSegmentEvents = 4096 + 2 * static_cast<std::int64_t>(kDeepestPath);

/// All that one thread did from `begin` to `end`, within one interval. It starts and ends with no
/// region open. Where a thread's next segment begins at this one's end and has lost nothing, the
/// ghosts at the seam stand for calls that go on.
struct Segment {
    ThreadKey key;
    std::int64_t interval = 0;
    std::int64_t sequence = 0; ///< Rises with each of the thread's segments in one collector.
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
    std::int64_t lost = 0; ///< The thread's events that were dropped just before `begin`.
    double event_cost = 0; ///< What recording one entry or exit takes, in nanoseconds.
    // Its rows in the file's tables.
    std::int64_t first_event = 0;
    std::int64_t events = 0;
    std::int64_t first_transfer = 0;
    std::int64_t transfers = 0;
};

/// What a trace file says of itself. Times are on the node's clock, as in a Snapshot.
struct TraceIndex {
    Header header; ///< Its index numbers the collector's trace files.
    std::vector<Path> paths;
    std::vector<Site> sites;
    std::vector<Segment> segments;
};

/// Events in the order in which they happened, and the transfers of those that have one.
struct Events {
    std::vector<Event> events;
    std::vector<Transfer> transfers;
};

/// These throw an Error that names the fault unless their arguments are safe to analyse.
void validate(const TraceIndex& index);
void validate(const Events& rows, const Segment& segment, const TraceIndex& index);

} // namespace stepprof::model
