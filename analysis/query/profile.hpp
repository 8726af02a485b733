#pragma once

// A profile is a run summed over whatever a query does not ask to keep apart.

#include "analysis/query/reduced.hpp"
#include "analysis/run/snapshot_reader.hpp"
#include "dump/model/path_table.hpp"
#include "utils/base/selection.hpp"

#include <optional>
#include <string>
#include <vector>

namespace stepprof::analysis {

/// What is kept apart.
struct Grouping {
    bool rank = false;
    bool process = false;
    bool thread = false;
    bool phase = false;
    bool interval = false;
    bool tick = false;
};

struct Query {
    Selection selection;
    Grouping by;
    bool flat = false; ///< A row per region rather than per path.
    /// With `flat`: below each region its callers, and below those theirs. Such a path is
    /// innermost first, and its row has the region's figures for the calls that came that way.
    bool callers = false;
    bool compensate = false; ///< Take the calibrated cost of the timers out of the times.
    bool trends = false;     ///< Also fill Row::trend.
    /// With `flat`: add the functions that sampling has found, unless threads or callers are
    /// wanted.
    bool sampled = false;

    [[nodiscard]] model::Series series() const {
        return by.tick ? model::Series::Tick : model::Series::Interval;
    }
};

/// Only the members that the Grouping names mean anything.
struct Group {
    std::int64_t index = 0; ///< Of the interval or tick.
    std::optional<std::string> phase;
    std::optional<std::int64_t> step;
    Rank rank = 0;
    std::int32_t process = 0;
    std::int32_t thread = 0;

    auto operator<=>(const Group&) const = default;
};

struct CounterFigures {
    std::int64_t inclusive = 0;
    std::int64_t exclusive = 0;
};

/// A region's inclusive time over all the ranks of a section. A rank's time is that of its slowest
/// thread, and 0 if it never was in the region, so a child's mean never exceeds its parent's.
struct RankSpread {
    std::int64_t ranks = 0; ///< That took part.
    Nanoseconds min = 0;
    Nanoseconds mean = 0;
    Nanoseconds max = 0;
    Rank slowest = 0;
    /// In a run that is reduced to classes, how far `min` and `max` may be off.
    Nanoseconds error = 0;
    /// In one that is reduced to nodes it may not be. `max` is then the mean, and the rest is 0.
    bool known = true;

    /// How far the slowest rank is above the mean, as a fraction of the mean.
    [[nodiscard]] double imbalance() const {
        return mean > 0 ? static_cast<double>(max - mean) / static_cast<double>(mean) : 0;
    }
};

struct Row {
    enum class Basis {
        Measured,
        Thinned,   ///< Some of its calls were counted and not timed.
        Sampled,   ///< Only its exclusive time is known, and its spread is of that.
        ClassMean, ///< It is of some of the ranks of a class, and has their share of the class's.
    };

    /// The empty path holds only the time outside every region; it is not a root.
    model::PathId path = model::kEmptyPath;
    std::int64_t calls = 0;
    Nanoseconds inclusive = 0;
    Nanoseconds exclusive = 0;
    Basis basis = Basis::Measured;
    std::int64_t hits = 0; ///< Of a sampled function.
    /// How far each time may be off. The caller of a thinned region has an error in its exclusive
    /// time.
    Nanoseconds inclusive_error = 0;
    Nanoseconds exclusive_error = 0;
    std::optional<Nanoseconds> shortest;
    std::optional<Nanoseconds> longest;
    /// Nothing for a counter that was not measured in every part of the sum.
    std::vector<std::optional<CounterFigures>> counters;

    /// That entered the region. A worker that only ran a team opened inside it is not one.
    std::int64_t threads = 0;
    Nanoseconds mean_inclusive = 0; ///< Of those threads.
    RankSpread over_ranks;
    /// Summed over one thread of each rank: the one that was longest in regions. Other threads work
    /// beside it, so these are the times that the run waits for.
    Nanoseconds lead_inclusive = 0;
    Nanoseconds lead_exclusive = 0;
    /// The part of the measured inclusive time that went on timers, by their calibrated cost.
    Nanoseconds timer_cost = 0;
    Nanoseconds cost_of_calls = 0; ///< What its own timers have added to the run.
    /// It is the time outside every region where ranks have several threads, which mostly wait.
    bool idle = false;
    /// Inclusive time per step, as the means of up to 64 equal spans of steps. In a flat profile it
    /// is the exclusive time.
    std::vector<double> trend;

    /// The exclusive count of a counter, which is 0 if it was not measured; or without one the
    /// time.
    [[nodiscard]] std::int64_t exclusive_of(std::optional<std::size_t> counter) const {
        return counter ? counters[*counter].value_or(CounterFigures{}).exclusive : exclusive;
    }
};

struct Section {
    Group group;
    Nanoseconds elapsed = 0; ///< Of the thread that spent longest in this group.
    /// The longest time of a rank outside MPI's start-up and shutdown.
    Nanoseconds running = 0;
    /// For each counter, what the first threads counted outside every region, which is not idle.
    std::vector<std::int64_t> outside_counts;
    /// What a region's exclusive time is a share of. It leaves out idle time, so that workers
    /// dilute nothing, but is at least the elapsed time.
    Nanoseconds work = 0;
    Nanoseconds sampled = 0; ///< The CPU time that its samples stand for.
    std::optional<std::int64_t>
        resident; ///< The most memory that a process had at the end of a period.
    std::int64_t ranks = 0;
    std::int64_t threads = 0;
    /// Successive dumps that give the same step count once.
    std::int64_t steps = 0;
    /// Depth first, by the time of the slowest thread; or by exclusive time when flat. The empty
    /// path is the last row of a tree, and wherever it is idle.
    std::vector<Row> rows;
    std::vector<model::Value> values; ///< By name.
};

struct Profile {
    Query query;
    model::PathTable paths;
    std::vector<std::string> counters;
    model::Measured measured;
    Reduced reduced;
    bool has_timer_cost = false;   ///< Other tools do not tell theirs.
    std::int64_t steps = 0;        ///< As in a section, over all of them.
    std::vector<Section> sections; ///< In order of time, then of rank, process and thread.

    /// Throws an Error if it has none.
    void require_times() const { static_cast<void>(figure_named(std::nullopt)); }

    /// A counter's position, or without a name nothing, which stands for the time. Throws an Error
    /// if the profile lacks it.
    [[nodiscard]] std::optional<std::size_t>
    figure_named(const std::optional<std::string>& counter) const;

    /// False for a row of callers, whose time is part of the row above.
    [[nodiscard]] bool counts_once(const Row& row) const {
        return !query.callers || paths[row.path].parent <= model::kEmptyPath;
    }

    /// A row's names, outermost first.
    [[nodiscard]] std::vector<std::string> names(const Row& row) const;
};

/// For each path, whether it lies in a call that starts or ends MPI. Such time has little to do
/// with the code.
std::vector<bool> start_up_paths(const std::vector<model::Path>& paths);

/// A line for each of the regions that matter and in which timers take a large part of the time.
std::vector<std::string> timer_cost_warnings(const Profile& profile);

/// Keeps the `count` costliest rows of each section. A tree stays whole from its top down.
void keep_top(Profile& profile, std::size_t count);

} // namespace stepprof::analysis
