#pragma once

#include "matrix.hpp"

namespace lu {

/// Overwrites the matrix with L and U, with a dump after each panel. Returns the row with which
/// each row was exchanged.
std::vector<int> factor(Matrix& a);

} // namespace lu
