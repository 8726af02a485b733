#pragma once

// The processes that share the plate. `heat` is built with team_alone.cpp, and `heat-mpi` with
// team_mpi.cpp.

#include "grid.hpp"

namespace heat::team {

void join();
void leave();

[[nodiscard]] std::size_t rank();
[[nodiscard]] std::size_t size();

/// Fills the rows above and below this process's strip from its neighbours.
void exchange_halo(Grid& grid);

/// Over all processes.
[[nodiscard]] double sum(double own);

/// This process's strip of a plate of n by n points.
inline Grid own_strip(std::size_t n) {
    const std::size_t above = n * rank() / size();
    return {n, above, n * (rank() + 1) / size() - above};
}

} // namespace heat::team
