#pragma once

// What an application will ask in each of its intervals, and how long the machine will take for it.
// docs/contracts.md describes the file. Times are in nanoseconds.

#include "analysis/contract/machine.hpp"
#include "analysis/signature/reader.hpp"

namespace stepprof::contract {

/// Added to both sides of a ratio of times. An interrupt or a few page faults take as long.
inline constexpr double kTimeGrain = 100 * kMicrosecond;

struct Bounds {
    double low = 0;
    double high = 0;
};

struct Term {
    double centroid = 0;
    double radius = 0; ///< 0.2 takes in all from the centroid over 1.2 to the centroid times 1.2.
    std::optional<Bounds> bounds; ///< Where 95% of intervals are expected. They do not grade.

    /// In radii; negative below the centroid.
    [[nodiscard]] double offset(double value, double grain) const;

    /// The same radius about another centroid.
    [[nodiscard]] Term scaled(double factor) const;
};

/// Steps of one phase that are alike. Those of several stages may lie between each other.
struct Stage {
    std::string phase;
    Range steps;
    std::int64_t intervals = 1; ///< That it was learnt from.
    std::array<std::optional<Term>, signature::kIntrinsics.size()> intrinsics;
    Term time;                  ///< The prediction, for the centroid's work.
    std::optional<double> rate; ///< The work per second that the system is to deliver.
    double waiting = 0;         ///< The share of the time in which the busiest rank waits.
    std::size_t line = 0;       ///< Of its phase, in the file.

    /// 0 for one that the stage does not have.
    [[nodiscard]] double centroid(std::size_t intrinsic) const;
};

enum class Projection { None, Phase, Single };

/// In the order of the enumerators.
inline constexpr auto kProjectionWords =
    std::to_array<std::string_view>({"none", "phase", "single"});

/// A name that the run has to have.
struct Named {
    std::string name;
    std::size_t line = 0;
};

struct Contract {
    std::optional<Named> clock; ///< A counter of CPU time; without one, the wall clock.
    std::optional<Named> work;
    std::optional<Rank> ranks;
    double threshold = 0.5; ///< A lower grade is a violation.
    Projection projection = Projection::None;
    std::optional<Machine> machine; ///< That the times are for.
    std::vector<Stage> stages;

    [[nodiscard]] signature::Source source() const;
};

/// One interval, over its ranks.
struct Observation {
    std::int64_t index = 0;
    std::string phase;
    std::int64_t step = 0;
    /// Means over the ranks, but the most work that any of them has, since that sets the time.
    signature::Intrinsics intrinsics;
    /// By the wall clock, the longest elapsed time. By a counter, the most CPU time outside waits.
    double time = 0;
    double waiting = 0; ///< The part of `time` in which the busiest rank was not busy.
    Rank busiest = 0;

    [[nodiscard]] double work() const { return intrinsics[signature::kWork].value_or(0); }
};

Observation observe(const signature::Interval& interval, bool by_wall_clock);

/// What keeps a dumped interval from being learnt from or graded, if anything does.
std::optional<std::string_view> flaw_of(const signature::Interval& interval);

/// Whether a counter's name says that it counts nanoseconds, as perf::TASK-CLOCK does.
bool is_clock(std::string_view counter);

} // namespace stepprof::contract
