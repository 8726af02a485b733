#pragma once

#include "grid.hpp"

namespace heat {

/// The exact solution of the discrete problem after `steps` steps. The plate starts with a hot
/// square, written as a sum of sine waves, and each step damps each wave by a known factor.
Grid exact_solution(std::size_t n, double diffusion, int steps);

} // namespace heat
