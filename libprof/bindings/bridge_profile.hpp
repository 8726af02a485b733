#pragma once

// The part of the bridge through which the MPI library reads the process's own figures.

#include "utils/base/time.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace stepprof {

/// A node of a thread's call tree, with its figures since the thread began.
struct LiveNode {
    std::uint32_t parent = 0;   ///< A lower position. Position 0 is the time outside every region.
    std::string_view name = {}; ///< It lasts as long as the process.
    std::int64_t calls = 0;
    Nanoseconds exclusive = 0;
};

using LiveThread = std::vector<LiveNode>;

namespace bridge {

/// Each thread's nodes as they stand, by its number. Threads and nodes keep their positions from
/// one call to the next. It is empty if the process is not being recorded.
[[gnu::visibility("default")]] std::vector<LiveThread> live_profile() noexcept;

} // namespace bridge
} // namespace stepprof
