#pragma once

// The data model. A Snapshot is one published file, and docs/format.md describes every field.
// Times count from the start of the run. Inclusive and cumulative figures are derived, not stored.

#include "utils/base/category.hpp"
#include "utils/base/job.hpp"
#include "utils/base/limits.hpp"
#include "utils/base/reduction.hpp"
#include "utils/base/time.hpp"
#include "utils/base/time_spread.hpp"
#include "utils/base/traffic.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace stepprof::model {

/// A reader takes every older version and any newer minor one.
inline constexpr std::int32_t kFormatMajor = 1;
inline constexpr std::int32_t kFormatMinor = 2;

/// Stands for a figure that does not exist. Every real one is at least 0.
inline constexpr std::int64_t kNotMeasured = -1;

using PathId = std::int32_t;

/// The empty path: time outside every region. It is the parent of the outermost regions.
inline constexpr PathId kEmptyPath = 0;

/// Analyses may recurse over paths. It leaves the runtime's own limit room to grow.
inline constexpr std::size_t kDeepestPath = 4 * kMaxDepth;

using stepprof::Category;

enum class Series { Interval, Tick, Open, Trace };

/// What ended a process's part of a snapshot.
enum class Ending { Dump, Tick, Open, Exit, Death };

struct Header {
    std::string run;
    Series series = Series::Interval;
    std::int64_t index = 0;
    std::string collector;
    Rank ranks = 1; ///< In the whole job.
    Nanoseconds started_unix = 0;
    Nanoseconds every = 0; ///< The period of the ticks, or 0 if there are none.
    /// How far this node's clock, which the file's times are on, is ahead of the first node's.
    Nanoseconds clock_offset = 0;
    Nanoseconds clock_error = kNotMeasured;
};

/// Process 0 of a rank is the one that was launched; forks and successors follow.
struct ProcessKey {
    Rank rank = 0;
    std::int32_t process = 0;

    auto operator<=>(const ProcessKey&) const = default;
};

struct ThreadKey {
    ProcessKey owner;
    std::int32_t thread = 0;

    auto operator<=>(const ThreadKey&) const = default;
};

struct Process {
    ProcessKey key;
    std::int64_t first_index = 0; ///< Below `index` where several periods have been merged.
    std::int64_t index = 0;
    Ending ending = Ending::Open;
    std::string phase; ///< Empty for none. This and the step mean something only after a dump.
    std::int64_t step = 0;
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
    std::int64_t resident = kNotMeasured; ///< Its memory at the end, in bytes.
    std::int32_t left_out = 0;            ///< 1 if the selection keeps nothing of this period.

    std::int32_t pid = 0;
    std::int32_t workers = 1;
    std::int32_t cores = 0; ///< From here on, 0 or empty is not known.
    std::int32_t node_cores = 0;
    double timer_cost_inner = 0;
    double timer_cost_outer = 0;
    double thinned_cost = 0; ///< Of a call that is counted and not timed.
    double probe_bias = 0;   ///< How much longer such a call seems when it is timed.
    std::string clock;
    std::string host;
    std::string cpu;
    std::string command;

    [[nodiscard]] bool has_ended() const {
        return ending == Ending::Exit || ending == Ending::Death;
    }
};

struct Thread {
    ThreadKey key;
    Nanoseconds elapsed = 0; ///< Equals the sum of the thread's exclusive times.
    Nanoseconds end = 0;
    PathId open_path = kEmptyPath;
    std::int32_t late = 0; ///< 1 if the cut missed the thread, whose work is then in the next.
};

struct Path {
    PathId parent = -1; ///< Below the path's own id.
    std::string name;
    Category category = Category::User;
    std::string file;
    std::int32_t line = 0;
};

/// One path of one thread in one period. A call counts where it began, and toward the shortest and
/// longest where it ended.
struct Sample {
    ThreadKey key;
    PathId path = kEmptyPath;
    std::int64_t calls = 0;
    Nanoseconds exclusive = 0;
    Nanoseconds shortest = kNotMeasured;
    Nanoseconds longest = kNotMeasured;
    std::vector<std::int64_t> counts; ///< Exclusive, for each of the snapshot's counters.

    /// Adds the figures of a sample that has the same counters.
    void add(const Sample& other) {
        calls += other.calls;
        exclusive += other.exclusive;
        if (shortest == kNotMeasured ||
            (other.shortest != kNotMeasured && other.shortest < shortest)) {
            shortest = other.shortest;
        }
        longest = std::max(longest, other.longest);
        for (std::size_t i = 0; i < counts.size(); ++i) {
            const bool measured = counts[i] != kNotMeasured && other.counts[i] != kNotMeasured;
            counts[i] = measured ? counts[i] + other.counts[i] : kNotMeasured;
        }
    }
};

/// Those calls of a sample that the budget has thinned: only a random few, the probes, were timed.
/// Their time was measured as part of the payer's, and `moved` of that is in the path's instead.
struct Estimate {
    ThreadKey key;
    PathId path = kEmptyPath;
    PathId payer = kEmptyPath;
    std::int64_t calls = 0;
    std::int64_t probes = 0;
    std::int64_t weight = 0;       ///< The calls that the probes stand for,
    Nanoseconds weighted_time = 0; ///< and the probes' times, each by its weight.
    double variance = 0;           ///< Of that sum.
    Nanoseconds moved = 0;

    void add(const Estimate& other);
};

/// How often sampling has found any thread of a process in a function. The path has only its name.
struct Hits {
    ProcessKey owner;
    PathId path = kEmptyPath;
    std::int64_t count = 0;
    Nanoseconds time = 0; ///< The CPU time that they stand for.

    void add(const Hits& other);
};

struct Value {
    ThreadKey key;
    std::string name;
    std::int64_t count = 0;
    double sum = 0;
    double min = std::numeric_limits<double>::quiet_NaN();
    double max = std::numeric_limits<double>::quiet_NaN();
    double last = 0;
    Nanoseconds last_time = std::numeric_limits<Nanoseconds>::min();

    void add(const Value& other);
};

/// The point-to-point messages of one size class between a path and a peer. A message counts as
/// sent in the call that starts it, and as received in the call that completes it.
struct Messages {
    ThreadKey key;
    PathId path = kEmptyPath;
    Direction direction = Direction::Sent;
    Rank peer = 0; ///< A world rank, or kOutsideWorld.
    SizeClass size = 0;
    std::int64_t count = 0;
    std::int64_t bytes = 0;

    void add(const Messages& other);
};

using SiteId = std::int32_t;

/// A place in a program that calls MPI. What cannot be found out is empty.
struct Site {
    std::string module;
    std::int64_t offset = 0; ///< The address as the module's file has it.
    std::string function = {};
    std::string file = {};
    std::int32_t line = 0;
};

/// The MPI calls of one size class that a path got from one site. They count where they ended.
struct Calls {
    ThreadKey key;
    PathId path = kEmptyPath;
    SiteId site = 0;
    SizeClass size = kNoSize;
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    Nanoseconds time = 0;
    Nanoseconds shortest = std::numeric_limits<Nanoseconds>::max();

    void add(const Calls& other);
};

/// A process of a reduced run, and the pool whose rows it shares. See pools.hpp.
struct PoolMember {
    ProcessKey key;
    Reduction reduction = Reduction::None;
    Rank representative = 0;
    std::int32_t weight = 1; ///< The number of the pool's members.
    /// In a class: the distances of its exclusive times from the mean ones, added up.
    Nanoseconds error = kNotMeasured;

    // share_out() moves these here from its threads, and they are not stored.
    Nanoseconds elapsed = 0;     ///< The longest of one.
    Nanoseconds thread_time = 0; ///< The sum.

    [[nodiscard]] ProcessKey pool() const { return {representative, key.process}; }
};

/// A file's period, or a process's whole series up to its end in that file.
enum class Extent { Period, Life };

/// A path's inclusive time over the members of a pool. A member's is that of its slowest thread.
struct PoolSpread {
    ProcessKey pool;
    PathId path = kEmptyPath;
    Extent extent = Extent::Period;
    TimeSpread time = {};
};

enum class NoteKind { Metadata, Param, Warning };

/// A warning has no key.
struct Note {
    ProcessKey owner;
    NoteKind kind = NoteKind::Metadata;
    std::string key;
    std::string value;
};

/// Another tool's profile may lack these. Calls and times are then 0 in every sample.
struct Measured {
    bool calls = true;
    bool times = true;
    bool last_values = true;
};

struct Snapshot {
    Header header;
    std::vector<std::string> counters;
    std::vector<Process> processes;
    std::vector<Thread> threads;
    std::vector<Path> paths;
    std::vector<Sample> samples;
    std::vector<Value> values;
    std::vector<Note> notes;
    std::vector<Messages> messages;
    std::vector<Calls> calls;
    std::vector<Site> sites;
    std::vector<Estimate> estimates;
    std::vector<Hits> hits;
    std::vector<PoolMember> members;
    std::vector<PoolSpread> spreads;

    [[nodiscard]] Reduction reduction() const {
        return members.empty() ? Reduction::None : members.front().reduction;
    }

    // The rest is for other tools' profiles, and is not stored.
    Measured measured;
    /// Where a profile is flat: what each region's callees took, which is part of its inclusive
    /// figures though it is not known who they are.
    std::vector<Sample> callees;
};

/// Throws an Error that names the fault unless the snapshot is safe to analyse.
void validate(const Snapshot& snapshot);

/// The largest sum of any one kind of figure in a valid snapshot.
double largest_sum(const Snapshot& snapshot);

} // namespace stepprof::model
