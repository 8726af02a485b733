#pragma once

#include <cstdint>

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

constexpr bool is_mpi(Category category) {
    return Category::MpiPointToPoint <= category && category <= Category::MpiLocal;
}

} // namespace stepprof
