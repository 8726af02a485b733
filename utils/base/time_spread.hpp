#pragma once

#include "utils/base/job.hpp"
#include "utils/base/time.hpp"

#include <tuple>

namespace stepprof {

/// How a time is spread over some ranks. Spreads of different ranks add up to the same in any
/// order, since a tie goes to the lower rank.
struct TimeSpread {
    std::int32_t entered = 0; ///< The ranks that had the time. The others count with 0.
    Rank fastest = -1;        ///< Negative in the spread of no rank.
    Rank slowest = -1;
    Nanoseconds min = 0;
    Nanoseconds max = 0;
    Nanoseconds sum = 0;

    static TimeSpread of(Rank rank, Nanoseconds time) { return {1, rank, rank, time, time, time}; }
    static TimeSpread absent(Rank rank) { return {0, rank, rank}; }

    void add(const TimeSpread& other) {
        if (other.fastest < 0) {
            return;
        }
        const bool first = fastest < 0;
        if (first || std::tie(other.min, other.fastest) < std::tie(min, fastest)) {
            min = other.min;
            fastest = other.fastest;
        }
        if (first || std::tie(other.max, slowest) > std::tie(max, other.slowest)) {
            max = other.max;
            slowest = other.slowest;
        }
        entered += other.entered;
        sum += other.sum;
    }
};

} // namespace stepprof
