#pragma once

// How the user's hypotheses and expectations name regions.

#include "analysis/diagnosis/detector.hpp"

namespace stepprof::diagnosis {

/// Whether a path's innermost region matches, as in a selection. A pattern such as "solve/halo*"
/// asks for its callers too.
bool matches_region(const std::string& pattern, const std::vector<model::Path>& paths, PathId path);

/// The outermost paths that match.
std::vector<PathId> regions_matching(const std::string& pattern, const Totals& totals);

/// Says so, with the nearest name, if one of the patterns matches nothing in the run.
std::optional<Gap> gap_without_regions(const std::vector<std::string>& patterns,
                                       const std::string& origin, const Totals& totals);

} // namespace stepprof::diagnosis
