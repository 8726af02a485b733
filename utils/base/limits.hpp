#pragma once

// The limits on what is recorded. docs/reliability.md says what happens past each.

#include <cstddef>
#include <cstdint>

namespace stepprof {

inline constexpr std::size_t kMaxDepth = 1024;
inline constexpr std::size_t kMaxNames = std::size_t{1} << 18U;
inline constexpr std::size_t kMaxTextSize = std::size_t{1} << 16U;
inline constexpr std::size_t kMaxCounters = 16;
inline constexpr std::size_t kMaxMetadataKeys = 1000;
inline constexpr std::size_t kMaxActuators = 64;
inline constexpr std::int32_t kMaxRanks = 1 << 24;
inline constexpr std::int32_t kMaxWorkers = 1 << 22; ///< Linux has no more threads than this.
inline constexpr std::int32_t kMaxSampleRate = 10'000;

/// Of a count or a time. It leaves room to add up many without overflow, and is over two years.
inline constexpr std::int64_t kLargestFigure = std::int64_t{1} << 56U;

constexpr bool is_figure(std::int64_t number, std::int64_t least = 0) {
    return least <= number && number <= kLargestFigure;
}

} // namespace stepprof
