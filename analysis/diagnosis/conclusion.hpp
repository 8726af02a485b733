#pragma once

// From the hypotheses that hold to a short list of causes.

#include "analysis/diagnosis/solver.hpp"

namespace stepprof::diagnosis {

Diagnosis conclude(const Solver& solver);

/// The whole of a search in an environment that never has to be waited for.
Diagnosis diagnose(const Catalogue& catalogue, Environment& environment);

/// What a run after a change says of each finding from before it.
std::vector<Check> check_fix(const Diagnosis& before, const Diagnosis& after);

/// Whether one path is the other or lies below it.
bool are_nested(const Names& left, const Names& right);

} // namespace stepprof::diagnosis
