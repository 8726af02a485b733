#pragma once

#include "utils/base/job.hpp"
#include "utils/base/time.hpp"

#include <span>

namespace stepprof::pmpi {

struct ClockOffset {
    Nanoseconds ahead = 0;
    Nanoseconds error = 0; ///< The true offset is within this of `ahead`.
};

/// How far our real-time clock is ahead of the first delegate's. Every delegate has to call it,
/// from inside MPI_Init. They exchange messages in pairs, down a binomial tree.
ClockOffset measure_clock_offset(std::span<const Rank> delegates, Rank self) noexcept;

} // namespace stepprof::pmpi
