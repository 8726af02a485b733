#pragma once

// Each result as an SVG file.

#include "analysis/compare/changes.hpp"
#include "analysis/compare/diff.hpp"
#include "analysis/compare/speedup.hpp"

namespace stepprof::plot {

/// Each region's relative change, with its interval.
std::string diff_plot(const analysis::Diff& diff);

/// The speedup, or in weak scaling the efficiency, and the time, of the whole and the main regions.
std::string speedup_plot(const analysis::Speedup& speedup);

/// The time of each step, for the whole and the regions that changed, with what was found.
std::string changes_plot(const analysis::Changes& changes);

} // namespace stepprof::plot
