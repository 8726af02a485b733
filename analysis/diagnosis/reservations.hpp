#pragma once

// What a diagnosis cannot vouch for.

#include "analysis/diagnosis/solver.hpp"

namespace stepprof::diagnosis {

/// Faults that lack the same thing are listed together.
std::vector<Gap> gaps_of(const Solver& solver);

/// What about the run may mislead.
std::vector<std::string> warnings_about(const Case& known);

} // namespace stepprof::diagnosis
