#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stepprof {

/// What kind of region it is, which separates waiting from work.
enum class Category : std::uint8_t {
    User,
    MpiPointToPoint,
    MpiCollective,
    MpiOneSided,
    MpiStartup,
    MpiLocal,
    Io,
    Lock,
    OpenMpWait,
    Profiler,
};

/// In the order of the enumerators.
inline constexpr auto kCategoryWords = std::to_array<std::string_view>(
    {"user", "mpi-p2p", "mpi-collective", "mpi-one-sided", "mpi-startup", "mpi-local", "io", "lock",
     "omp-wait", "profiler"});

constexpr bool is_mpi(Category category) {
    return Category::MpiPointToPoint <= category && category <= Category::MpiLocal;
}

} // namespace stepprof
