#pragma once

// The arena: the memory that one application process shares with its collector.
//
// Records refer to each other by offset, since each side maps the arena at its own address. Memory
// is handed out once, in ascending order, and starts as zeros. The application never follows an
// offset that it reads from here without checking it, and the collector checks everything, so
// damage to the arena can cost data but crash neither. Nothing here can speak for another process:
// who a process is travels by the socket. docs/architecture.md explains the protocol.

#include "dump/arena/versioned.hpp"
#include "utils/base/category.hpp"
#include "utils/base/limits.hpp"
#include "utils/base/time.hpp"
#include "utils/base/traffic.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace stepprof::arena {

/// Changes whenever anything in this folder changes its meaning. A library and a collector must
/// agree on it; it has no bearing on stored runs.
inline constexpr std::uint32_t kProtocolVersion = 1;

using Offset = std::uint32_t; ///< In bytes from the header; 0 is "none".
using NodeIndex = std::uint32_t;

/// Numbers the names of a process from 1, in the order of the journal.
enum class NameId : std::uint32_t { None = 0 };

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::size_t kMaxArenaSize = std::size_t{1} << 31U;

/// For what is written once and then read by the other side, which can so tell damage from data.
inline std::uint64_t checksum(const void* data, std::size_t size) noexcept {
    return std::hash<std::string_view>{}({static_cast<const char*>(data), size});
}

// ---- The journal: a list of texts that only grows ----

enum class EntryKind : std::uint8_t {
    Region, ///< This and the next six define the next NameId.
    Value,
    Phase,
    CallSite, ///< A module, a null byte and an address in that module.
    Module,   ///< A program or library: its path, a null byte and its build id.
    /// A region that the collector names. Between null bytes: what to call it failing that, the id
    /// of its module, its address there, and for a construct of a runtime's, what kind that is.
    Code,
    SourceFile,
    Command,
    Counter,     ///< The name of the next counter.
    Metadata,    ///< A key, a null byte and a value.
    Param,       ///< Likewise.
    ClockOffset, ///< The node's lead over the job's first, a null byte and the error of that.
    Rule,        ///< Of the filter: a key, a null byte and a value.
    /// Asks where a module has a function: the module's id, a null byte and a name. With no text,
    /// it asks for the errno with which sampling has failed, or 0. With no module, it asks for the
    /// bytes of a Code entry's name: then come that entry's id, a null byte and the first one
    /// wanted.
    Question,
    Warning,
};

constexpr bool defines_name(EntryKind kind) {
    return kind <= EntryKind::SourceFile;
}

/// Followed by `size` bytes of text.
struct JournalEntry {
    std::atomic<Offset> next; ///< Above this entry's own offset.
    EntryKind kind : 4;
    Category category : 4;
    /// The collector's: kSwitchedOff while a region is not to be timed.
    std::atomic<std::uint8_t> off;
    std::uint16_t check; ///< Of the text and the application's fields.
    std::uint32_t size;
    NameId file; ///< Where a region is in the source, if that is known.
    std::uint32_t line;
};
static_assert(sizeof(JournalEntry) == 20, "this is part of the memory that a region costs");

/// Damage is unlikely to make it.
inline constexpr std::uint8_t kSwitchedOff = 0xa6;

// ---- Call trees ----

/// The two sums are cumulative; the extremes cover the calls that ended in one generation.
struct Times {
    Word<std::int64_t> calls;
    Word<Nanoseconds> exclusive;
    Word<Nanoseconds> shortest; ///< Above `longest` while no call has ended.
    Word<Nanoseconds> longest;
};

/// One call path of one thread. With n counters, 2n words follow: the cumulative exclusive counts,
/// then their saved copies. They are versioned along with `times`.
struct Node {
    Word<NodeIndex> parent; ///< Below the node's own index.
    Word<NameId> region;
    Versioned<Times> times;

    Word<std::int64_t>* counts() noexcept {
        return reinterpret_cast<Word<std::int64_t>*>(this + 1);
    }
    static constexpr std::size_t size_with(std::size_t counters) {
        return sizeof(Node) + 2 * counters * sizeof(std::int64_t);
    }
};
static_assert(sizeof(Node) == 80, "this is most of the memory that a call path costs");

/// Node 0 takes the time outside every region.
inline constexpr NodeIndex kRootNode = 0;

/// Node 1 takes the calls for which no node can be made.
inline constexpr NodeIndex kOverflowNode = 1;

/// What a node adds to its thread's check when it is made. Each of its calls then adds 1. The
/// root's part keeps a stretch of zeros from passing for a thread.
constexpr std::uint64_t check_of(NodeIndex index, NodeIndex parent, NameId region) {
    const std::uint64_t place = std::uint64_t{parent} << 32U | static_cast<std::uint32_t>(region);
    return index == kOverflowNode ? 0 : (place + 1) * 0x9e3779b97f4a7c15U;
}

/// A thread's nodes lie in blocks that double in size, so that they never move.
inline constexpr std::size_t kNodeBlocks = 17;
constexpr NodeIndex block_size(std::size_t block) {
    return NodeIndex{8} << block;
}
constexpr NodeIndex block_start(std::size_t block) {
    return block_size(block) - block_size(0);
}
constexpr std::size_t block_of(NodeIndex index) {
    return static_cast<std::size_t>(std::bit_width(index / block_size(0) + 1)) - 1;
}
inline constexpr NodeIndex kMaxNodes = block_start(kNodeBlocks);

/// The count and the total are cumulative. The rest covers one generation, since subtracting
/// floating-point sums loses small samples that follow large ones.
struct ValueFields {
    Word<std::int64_t> count;
    Word<double> total; ///< For a collector that has missed the earlier generations.
    Word<double> sum;
    Word<double> min;
    Word<double> max;
    Word<double> last;
    Word<Nanoseconds> last_time;
};

struct ValueCell {
    Word<Offset> next; ///< Below this cell's own offset.
    Word<NameId> name;
    Versioned<ValueFields> fields;
};

/// What a tally counts for a node: the calls of one size from a site, its messages of one size with
/// a peer, or both at once, where each call has passed one such message.
struct TallyKey {
    enum class Flow : std::uint32_t { None, Sent, Received };

    NodeIndex node;
    NameId site; ///< None for messages alone.
    SizeClass size;
    Flow flow;
    Rank peer;
};

/// The sums are cumulative, and `shortest` covers one generation.
struct TallyFields {
    Word<std::int64_t> count;
    Word<std::int64_t> bytes;
    Word<Nanoseconds> time;
    Word<Nanoseconds> shortest;
};

struct TallyCell {
    Word<Offset> next; ///< Below this cell's own offset.
    TallyKey key;      ///< Fixed before the cell is linked.
    Versioned<TallyFields> fields;
};

/// The calls of a path that the budget has thinned. They are not among the node's own, and their
/// time is in some ancestor's. All of it is cumulative.
struct ThinningFields {
    Word<std::int64_t> calls;
    Word<std::int64_t> probes;       ///< The calls that were timed,
    Word<std::int64_t> weight;       ///< the calls that those stand for,
    Word<Nanoseconds> weighted_time; ///< and their times, each by its weight.
    Word<double> variance;           ///< Of that sum.
};

struct ThinningCell {
    Word<Offset> next; ///< Below this cell's own offset.
    Word<NodeIndex> node;
    Word<NodeIndex> payer; ///< The node whose time includes these calls'.
    Versioned<ThinningFields> fields;
};

// ---- Threads ----

/// All time from `origin` to `last_event` has been charged to some node. What has passed since
/// belongs to `current`, and the regions that are open are the ancestors of `current`. The times
/// and `check` repeat what the nodes add up to, which is how the collector finds damage to either.
struct Position {
    Word<NodeIndex> current;
    Word<std::uint32_t> running;
    Word<Nanoseconds> last_event;
    Word<std::uint64_t> check; ///< See check_of().
    Word<Nanoseconds> origin;
    Word<std::uint32_t> measured; ///< Bit i is set while counter i is being read.
    Word<std::uint64_t> traced;   ///< The records that have been written to the thread's ring.
};

/// Whether a cut takes a thread or leaves it to the next. The thread and any cutter race to decide,
/// and all abide by the first.
class Verdict {
public:
    /// Decides for `cut` unless that is done, and returns the latest cut that took the thread.
    Epoch decide(Epoch cut, bool take) noexcept {
        std::uint64_t seen = word_.load();
        while (latest_decided(seen) < cut) {
            const Epoch taken = take ? cut : static_cast<Epoch>(seen);
            if (word_.compare_exchange_weak(seen, std::uint64_t{cut} << 32U | taken)) {
                return taken;
            }
        }
        return static_cast<Epoch>(seen);
    }

    [[nodiscard]] bool is_decided(Epoch cut) const noexcept {
        return latest_decided(word_.load()) >= cut;
    }

private:
    static Epoch latest_decided(std::uint64_t word) { return static_cast<Epoch>(word >> 32U); }

    std::atomic<std::uint64_t> word_;
};

inline constexpr Offset kNoRoomForRing = 1;

struct alignas(kCacheLine) ThreadSlot {
    std::atomic<std::uint32_t> busy; ///< Set during an event, while the rest may be inconsistent.
    Versioned<Position> position;
    Verdict verdict;
    /// The complement of `last_event` at the latest event that was ignored for finding `busy` set.
    Word<Nanoseconds> ignored_at;

    Word<Offset> next; ///< Below this slot's own offset.
    Word<std::uint32_t> number;
    std::atomic<NodeIndex> nodes;
    std::atomic<Offset> first_value;
    std::atomic<Offset> first_tally;
    std::atomic<Offset> first_thinning;
    std::array<Word<Offset>, kNodeBlocks> blocks;
    std::atomic<Offset> trace_ring; ///< Set when the thread first traces, or to kNoRoomForRing.
    std::atomic<std::uint64_t> trace_taken; ///< The records that a collector has taken from it.
};

// ---- Actuators ----

/// Behind stepprof_stop_requested(). No actuator of the application's can have this name.
inline constexpr std::string_view kStopActuator{"\0stop", 5};

/// A change is made on all its ranks at the same dump, or on none. The collector proposes it, and
/// from then on the process passes no dump until it is decided. The decision names a dump that no
/// rank had reached when it got the proposal.
struct ActuatorCell {
    static constexpr std::int64_t kNothing = 0;
    static constexpr std::int64_t kUndecided = -1;

    static std::uint64_t check_of(double value) { return ~std::bit_cast<std::uint64_t>(value); }

    Word<Offset> next;
    Word<NameId> name;
    Word<double> least;
    Word<double> greatest;
    Word<double> value;

    // The collector writes these three while nothing is due.
    Word<std::int64_t> request;
    Word<double> proposed;
    Word<std::uint64_t> check;
    /// One of the two above, or the number of intervals that have ended when the change is made.
    std::atomic<std::int64_t> due;
};

// ---- The header ----

enum class CutKind : std::uint32_t {
    Timed, ///< The collector's: for a tick, or for the file of the open interval.
    Dump,
    Exit,
    Death,
};

constexpr bool is_last(CutKind kind) {
    return kind == CutKind::Exit || kind == CutKind::Death;
}

/// Why and when a cut was made.
struct CutLabel {
    CutKind kind = CutKind::Timed;
    NameId phase = NameId::None;
    std::int64_t step = 0;
    std::int64_t interval = 0; ///< The interval that a dump or exit ends.
    Nanoseconds time = 0;
    std::int64_t resident = -1; ///< The process's memory in bytes, or -1.
};

/// A label as it is stored, with a checksum that takes in its epoch.
using StoredLabel = std::array<Word<std::uint64_t>, sizeof(CutLabel) / 8 + 1>;

/// Cuts that the application has copied because the collector had not read them in time. `head`
/// and `tail` count the bytes ever written and read; byte `base` is the first of the buffer.
struct BacklogState {
    Word<Offset> buffer;
    Word<std::uint64_t> base;
    std::atomic<std::uint64_t> head;
    std::atomic<std::uint64_t> tail;
};

/// How the application learns what has become of its dumps.
struct Mailbox {
    /// When the collector will next look for cuts without being woken, on the process's clock.
    std::atomic<Nanoseconds> next_look;
    std::atomic<std::int64_t> wanted;    ///< Intervals that the application is waiting for.
    std::atomic<std::int64_t> published; ///< Intervals that are on disk.
    std::atomic<std::uint32_t> progress; ///< Rises whenever the collector gets something done.
    std::atomic<std::uint32_t> failures; ///< Rises with each failed write, after `failure` is set.
    std::array<Word<char>, 504> failure;
    std::atomic<std::uint32_t>
        answered; ///< The number of the question that `answer` is for, from 1.
    std::array<Word<std::int64_t>, 16> answer; ///< Numbers, and then zeros.
};

/// A time that only rises. Damage that moved it ahead would stop every thread's clock until then,
/// and leave no trace, so it is kept twice.
class RisingTime {
public:
    /// Returns what it then holds.
    Nanoseconds raise_to(Nanoseconds time) noexcept {
        return std::min(arena::raise_to(copies_[0], time), arena::raise_to(copies_[1], time));
    }
    [[nodiscard]] Nanoseconds load() const noexcept {
        return std::min(copies_[0].load(), copies_[1].load());
    }

private:
    std::array<std::atomic<Nanoseconds>, 2> copies_;
};

struct Header {
    /// Every event reads this line, so nothing else in it changes between cuts.
    alignas(kCacheLine) std::atomic<Epoch> epoch;
    RisingTime latest_cut_time;

    alignas(kCacheLine) std::atomic<Epoch> consumed; ///< The latest cut that has been read.
    /// The label of an epoch's cut is at `epoch % 2`: the collector raises the epoch to even
    /// numbers and the application to odd ones, so neither writes over the other's label.
    std::array<StoredLabel, 2> labels;
    /// The first cut for the present collector, if it has taken over from another.
    Word<Epoch> resumed_at;

    Word<std::uint32_t> counters;
    Word<std::uint32_t> fenced; ///< Every event has a full fence, so cutters need no membarrier.
    std::atomic<Offset> first_entry;
    std::atomic<Offset> first_thread;
    Word<std::uint32_t> workers;        ///< The process's parallelism, as far as it has shown.
    std::atomic<std::uint32_t> tracing; ///< Whether the collector wants events.
    Word<std::uint32_t> switched;       ///< Set once any region may be switched off.
    std::atomic<Offset> first_actuator;
    std::atomic<std::int64_t> intervals_ended; ///< A dump sets it before it looks at the actuators.
    BacklogState backlog;
    Mailbox mailbox;
};

} // namespace stepprof::arena
