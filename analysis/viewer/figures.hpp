#pragma once

// The analyses that a page shows.

#include "analysis/compare/diff.hpp"
#include "analysis/compare/efficiency.hpp"
#include "analysis/compare/speedup.hpp"
#include "analysis/diagnosis/finding.hpp"
#include "analysis/query/traffic.hpp"
#include "analysis/viewer/behaviour.hpp"
#include "analysis/viewer/sources.hpp"
#include "analysis/viewer/step_grid.hpp"

namespace stepprof::viewer {

struct RunFigures {
    std::string label;
    std::int64_t repeats = 1; ///< The figures are those of the first.
    analysis::Reading tree;
    analysis::Profile flat;
    analysis::Profile by_rank; ///< Flat too.
    bool has_callers = true;   ///< Another tool's profile may not say who calls a region.
    analysis::Traffic traffic;
    std::optional<analysis::EfficiencySection> efficiency; ///< Needs times.
    analysis::StepSeries series;                           ///< Flat. It may have no steps.
    StepGrid grid;
    Behaviour behaviour;
    std::optional<diagnosis::Diagnosis> diagnosis; ///< Needs times.
    std::optional<trace::Timeline> timeline;
    std::optional<std::string> no_timeline; ///< Why, if the run does have a trace.
    std::optional<Sources> sources;         ///< Of the timeline, unless the user has declined.
};

struct PageFigures {
    Selection selection;
    Detail detail; ///< Of each run.
    std::vector<RunFigures> runs;
    /// Of each later run against the first. Empty unless all have times.
    std::vector<analysis::Diff> diffs;
    std::optional<analysis::Speedup> speedup;
};

/// What one operand of the command names: a run, a set of repeats, or a directory of such sets.
struct Operand {
    std::string label;
    std::vector<analysis::Run> runs;
};

struct TraceQuery {
    Range window;
    bool compensate = false;
    bool with_source = true;
    std::vector<std::filesystem::path> source_folders;
};

struct PageQuery {
    Selection selection;
    std::optional<TraceQuery> trace; ///< Without it, traces are left out.
    /// Without it, there is a speedup only if the runs differ in their workers.
    std::optional<analysis::ScalingOptions> scaling;
    Detail detail;
    BehaviourQuery behaviour = {};
};

/// Sees each reading before it is used, and throws if it has no sections.
using CheckReading = std::function<void(const analysis::Run&, const analysis::Reading&)>;

/// An operand's runs that have equal workers count as repeats. Throws an Error if a run cannot be
/// read, or the runs do not allow the scaling that is asked for.
PageFigures read_figures(const std::vector<Operand>& operands, const PageQuery& query,
                         const CheckReading& check);

} // namespace stepprof::viewer
