#pragma once

// A cut is the state of every thread of a process at one moment, taken while the threads run.
//
// Making one takes two steps, which need not be in the same process. raise_cut() fixes the moment
// and costs almost nothing; read_cut() copies the state out. Threads keep only one earlier state,
// so a cut must be read, and claimed, before the next is raised.

#include "dump/arena/memory.hpp"

#include <memory_resource>
#include <vector>

namespace stepprof::arena {

struct NodeReading {
    NodeIndex index;
    NodeIndex parent;
    NameId region;
    std::int64_t calls;
    Nanoseconds exclusive;
    Nanoseconds shortest;
    Nanoseconds longest;
};

struct ValueReading {
    NameId name;
    std::int64_t count;
    double total;
    double sum;
    double min;
    double max;
    double last;
    Nanoseconds last_time;
};

struct TallyReading {
    Offset cell; ///< Sites that share a name, as past the limit on names, share a key too.
    TallyKey key;
    std::int64_t count;
    std::int64_t bytes;
    Nanoseconds time;
    Nanoseconds shortest;
};

struct ThinningReading {
    Offset cell; ///< A path has one for each of the addresses that its function has had.
    NodeIndex node;
    NodeIndex payer;
    std::int64_t calls;
    std::int64_t probes;
    std::int64_t weight;
    Nanoseconds weighted_time;
    double variance;
};

enum class Outcome : std::uint32_t {
    Taken,
    Skipped, ///< It stayed inside an event for too long. The next cut gets its work.
    Torn,    ///< It was inside an event at the last cut, so that event may be half recorded.
};

struct ThreadReading {
    std::uint32_t number;
    Outcome outcome;
    /// It has ignored an event since its last, so it may never come out of that one.
    std::uint32_t stuck;
    Epoch generation; ///< In which the nodes and values of this reading last changed.
    NodeIndex current;
    std::uint32_t running;
    std::uint32_t measured;
    std::uint64_t check;
    Nanoseconds last_event;
    Nanoseconds origin;
    std::uint64_t traced;
};

/// Holds only the records that changed in the thread's latest generation, or all of them if a new
/// collector may not have seen the thread yet.
struct ThreadCut {
    ThreadReading thread{};
    std::pmr::vector<NodeReading> nodes;   ///< Parents first.
    std::pmr::vector<std::int64_t> counts; ///< Header::counters for each node.
    std::pmr::vector<ValueReading> values;
    std::pmr::vector<TallyReading> tallies;
    std::pmr::vector<ThinningReading> thinnings;

    explicit ThreadCut(std::pmr::memory_resource* memory = std::pmr::new_delete_resource())
        : nodes{memory}, counts{memory}, values{memory}, tallies{memory}, thinnings{memory} {}
};

struct Cut {
    Epoch epoch = 0;
    CutLabel label;
    std::pmr::vector<ThreadCut> threads{std::pmr::new_delete_resource()};
};

/// Lets cutters in other processes order themselves against this one's threads. Where it returns
/// false, the threads must fence every event and the arena's Header must say so.
bool register_for_barriers() noexcept;

/// Makes a cut at `label.time`, if the epoch is still `from`. The cut at `from` has been claimed.
/// Once the epochs have run out, only a process's last cut succeeds.
/// Dumps and exits come from the application, one at a time; the other kinds from the collector.
bool raise_cut(Header& header, Epoch from, CutLabel label) noexcept;

/// For the application, while it has no collector: leaves a cut for the next one to read, from
/// which the threads are read whole. That is the latest cut if it is the application's, and
/// otherwise a new one with `label`.
void start_over(Header& header, const CutLabel& label) noexcept;

/// Copies out the cut at `epoch`, waiting up to `patience` for threads that are inside an event.
/// The result, or the Corrupt that is thrown, means nothing unless claim_cut() then succeeds.
Cut read_cut(const View& view, Epoch epoch, Nanoseconds patience,
             std::pmr::memory_resource* memory = std::pmr::new_delete_resource());

/// For the application: every thread's nodes and thinned calls as they stand, with no cut. A thread
/// that is running may be read without its latest events. Throws Corrupt.
std::vector<ThreadCut> peek(const View& view);

/// Says that the caller has read the cut. Returns false if someone else was first, in which case
/// the threads may have moved on during the reading.
bool claim_cut(Header& header, Epoch epoch) noexcept;

} // namespace stepprof::arena
