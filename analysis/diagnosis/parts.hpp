#pragma once

// The regions into which a component can be refined.

#include "analysis/diagnosis/solver.hpp"

namespace stepprof::diagnosis {

/// The regions just below `path` that are key components or lead to one. They need no run.
std::vector<Names> key_parts(const Knowledge& knowledge, const Names& path);

/// Those, and the other regions just below the hypothesis's component that have a hundredth of the
/// run or of its fault's cost.
std::vector<Names> parts_of(const Solver& solver, const Hypothesis& hypothesis);

} // namespace stepprof::diagnosis
