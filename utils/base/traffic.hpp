#pragma once

// How messages are told apart, from the wrappers that count them to the reports.

#include "utils/base/job.hpp"
#include "utils/base/time.hpp"

#include <bit>
#include <cstdint>

namespace stepprof {

enum class Direction : std::uint32_t { Sent, Received };

/// A peer that is not in MPI_COMM_WORLD, such as a spawned process.
inline constexpr Rank kOutsideWorld = -1;

/// Class k holds the sizes from 2^(k-1) up to 2^k - 1 bytes, and class 0 the empty ones.
using SizeClass = std::int32_t;
inline constexpr SizeClass kLargestSizeClass = 63;

/// The size, and the class, of a call that moves no data of its own.
inline constexpr std::int32_t kNoSize = -1;

constexpr SizeClass size_class_of(std::int64_t bytes) {
    return bytes < 0 ? kNoSize
                     : static_cast<SizeClass>(std::bit_width(static_cast<std::uint64_t>(bytes)));
}

constexpr std::int64_t least_size_of(SizeClass size) {
    return size > 0 ? std::int64_t{1} << (size - 1) : 0;
}

constexpr std::int64_t greatest_size_of(SizeClass size) {
    return size > 0 ? least_size_of(size) + (least_size_of(size) - 1) : 0;
}

/// For a message or collective call whose place among its like is not known.
inline constexpr std::uint32_t kNoNumber = ~std::uint32_t{0};

/// What the wrappers give a trace of a message, or of a rank's part in a collective call. The
/// model's Transfer explains the fields.
struct TracedTransfer {
    enum class Kind : std::uint32_t { Send, Receive, Collective };

    Kind kind = Kind::Send;
    Rank peer = kOutsideWorld;
    std::int32_t tag = 0;
    std::uint32_t communicator = 0;
    std::uint32_t number = kNoNumber;
    Rank members = 0;
    std::int64_t bytes = 0;
    Nanoseconds posted = 0; ///< On the process's clock; 0 for the start of the call under way.
};

} // namespace stepprof
