#pragma once

#include "analysis/diagnosis/environment.hpp"
#include "analysis/diagnosis/knowledge.hpp"

namespace stepprof::diagnosis {

/// Runs that are there already, our own or another tool's. The first of those with the most workers
/// is the one that is diagnosed; the others give a speedup, or a trace.
class StoredRuns final : public Environment {
public:
    struct Options {
        Selection selection = {};
        bool weak = false;
        bool with_trace = true;
    };

    /// There is at least one run. Throws an Error if one cannot be read.
    StoredRuns(std::vector<analysis::Run> runs, Options options, const Knowledge& knowledge);

    [[nodiscard]] bool offers(Experiment::Kind kind) const override;
    std::optional<Results> perform(const Experiment& experiment) override;
    [[nodiscard]] bool scales_weakly() const override { return options_.weak; }

    /// The runs that give neither.
    [[nodiscard]] const std::vector<std::string>& unused() const { return unused_; }

private:
    std::vector<std::string> unused_;
    std::vector<analysis::Run> runs_;
    Options options_;
    std::vector<analysis::Reading> series_; ///< Empty unless the runs differ in their workers.
    std::optional<std::size_t> traced_;
    std::shared_ptr<const Observation> subject_;
};

/// The trace of a run, or as an obstacle why it has none that the selection keeps.
Results trace_of(const analysis::Run& run, const Selection& selection);

} // namespace stepprof::diagnosis
