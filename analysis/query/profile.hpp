#pragma once

// A profile is a run summed over whatever a query does not ask to keep apart.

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
    bool flat = false;   ///< A row per region rather than per path.
    bool trends = false; ///< Also fill Row::trend.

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

struct Row {
    /// The empty path holds only the time outside every region; it is not a root.
    model::PathId path = model::kEmptyPath;
    std::int64_t calls = 0;
    Nanoseconds inclusive = 0;
    Nanoseconds exclusive = 0;
    std::optional<Nanoseconds> shortest;
    std::optional<Nanoseconds> longest;
    /// Nothing for a counter that was not measured in every part of the sum.
    std::vector<std::optional<CounterFigures>> counters;

    std::int64_t threads = 0;      ///< That took part.
    Nanoseconds max_inclusive = 0; ///< Of the slowest of them.
    /// Inclusive time per step, as the means of up to 64 equal spans of steps. In a flat profile it
    /// is the exclusive time.
    std::vector<double> trend;

    [[nodiscard]] Nanoseconds mean_inclusive() const {
        return threads > 0 ? inclusive / threads : 0;
    }
};

struct Section {
    Group group;
    Nanoseconds elapsed = 0; ///< Of the thread that spent longest in this group.
    /// What a region's exclusive time is a share of: the time that threads spent in regions, or the
    /// elapsed time if that is more. Idle workers therefore dilute nothing.
    Nanoseconds work = 0;
    std::int64_t threads = 0;
    /// Intervals that ended in a dump. Successive ones of one step count once if their phases
    /// differ.
    std::int64_t steps = 0;
    /// Depth first with the costliest first, or by exclusive time when flat. The empty path is the
    /// last row of a tree.
    std::vector<Row> rows;
    std::vector<model::Value> values; ///< By name.
};

struct Profile {
    Query query;
    model::PathTable paths;
    std::vector<std::string> counters;
    std::int64_t ranks = 0;        ///< That have data in the selection.
    std::vector<Section> sections; ///< In order of time, then of rank, process and thread.
};

/// Keeps the `count` costliest rows of each section. A tree stays whole from its top down.
void keep_top(Profile& profile, std::size_t count);

} // namespace stepprof::analysis
