#pragma once

#include "dump/arena/clock.hpp"
#include "dump/arena/trace_ring.hpp"
#include "utils/base/limits.hpp"
#include "utils/base/reduction.hpp"
#include "utils/base/selection.hpp"

#include <cstdint>

namespace stepprof::arena {

/// What is to be kept of a process's trace.
struct TracePlan {
    std::int64_t ring = 0;  ///< The records of each thread's ring, or 0 if it cannot be traced.
    std::int64_t limit = 0; ///< In bytes of records.
    Range steps;
    Range window;               ///< In the run's time.
    std::uint64_t numbered = 1; ///< Whether the MPI wrappers follow the messages.

    [[nodiscard]] bool is_possible() const noexcept {
        return ring == 0 || (Range{kLeastRing, kLargestRing}.contains(ring) &&
                             std::has_single_bit(static_cast<std::uint64_t>(ring)) &&
                             is_figure(limit) && window.first <= window.last);
    }
};

/// What a process tells its collector when it hands over its arena.
struct Identity {
    std::int32_t pid = 0;
    std::int32_t rank = 0;
    std::int32_t ranks = 1;
    std::int32_t ranks_on_node = 0; ///< 0 where that is not known.
    std::int32_t cores = 0;
    std::uint32_t counters = 0;
    std::uint32_t forked = 0;        ///< The process inherited its rank by fork().
    std::uint32_t resumed = 0;       ///< It has had another collector, which has gone.
    std::int64_t first_interval = 0; ///< A fork begins in the interval that its parent is in.
    Clock clock;
    Nanoseconds started = 0;      ///< On `clock`.
    Nanoseconds started_unix = 0; ///< The same moment.
    double timer_cost_inner = 0;  ///< Of an empty region, as it sees itself, in nanoseconds.
    double timer_cost_outer = 0;  ///< The same as its parent sees it.
    double thinned_cost = 0;      ///< Of a call that is counted and not timed.
    double probe_bias = 0;        ///< How much more than that an empty region's probe measures.
    std::int64_t sample_rate = 0; ///< In hertz, if the collector is to sample it.
    TracePlan trace = {};
    ReductionPlan reduction = {};

    // Before it came to this collector:
    std::uint64_t warnings_given = 0;
    std::int64_t intervals_begun = 0;

    [[nodiscard]] bool is_possible() const noexcept {
        constexpr Nanoseconds latest = Nanoseconds{1} << 62U;
        return 0 <= rank && rank < ranks && ranks <= kMaxRanks && counters <= kMaxCounters &&
               is_figure(first_interval) && -kLargestFigure <= started && started < latest &&
               0 <= started_unix && started_unix < latest && 0 <= sample_rate &&
               sample_rate <= kMaxSampleRate && trace.is_possible() && reduction.is_possible();
    }
};

} // namespace stepprof::arena
