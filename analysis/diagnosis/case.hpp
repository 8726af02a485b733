#pragma once

#include "analysis/compare/speedup.hpp"
#include "analysis/diagnosis/environment.hpp"
#include "analysis/diagnosis/losses/waiting.hpp"

namespace stepprof::diagnosis {

struct Detector;

/// What is known of a program at one point of a diagnosis. It never changes, but works out what it
/// is asked for only once. Not thread-safe.
class Case {
public:
    /// What `earlier`, which may be null, and the results come to together. Either has a run.
    Case(const Case* earlier, const Results& results, const Knowledge& knowledge, bool weak);

    [[nodiscard]] const Knowledge& knowledge() const { return knowledge_; }
    [[nodiscard]] const Thresholds& thresholds() const { return knowledge_.thresholds; }
    [[nodiscard]] const Observation& run() const { return *run_; }
    [[nodiscard]] const Totals& totals() const { return run_->totals; }
    [[nodiscard]] Time elapsed() const { return static_cast<Time>(totals().elapsed); }

    // Each of these may be null.
    [[nodiscard]] const analysis::Speedup* speedup() const { return speedup_.get(); }
    [[nodiscard]] const trace::Trace* trace() const { return trace_.get(); }
    [[nodiscard]] const Traced* traced() const;

    [[nodiscard]] const std::vector<std::string>& speedup_runs() const { return speedup_runs_; }
    [[nodiscard]] const std::string& traced_run() const { return traced_run_; }

    /// Whether any worker waits long enough for the causes to be worth a search.
    [[nodiscard]] bool has_waiting() const { return has_waiting_; }

    /// Empty without that.
    [[nodiscard]] const WaitingLosses& waiting() const;

    [[nodiscard]] const analysis::Profile& by_rank() const;
    [[nodiscard]] const Account& account_of(const Detector& detector) const;

private:
    const Knowledge& knowledge_;
    std::shared_ptr<const Observation> run_;
    bool has_waiting_;
    std::shared_ptr<const analysis::Speedup> speedup_;
    std::vector<std::string> speedup_runs_;
    std::shared_ptr<const trace::Trace> trace_;
    std::string traced_run_;
    mutable std::shared_ptr<const Traced> traced_;
    mutable std::optional<WaitingLosses> waiting_;
    mutable std::optional<analysis::Profile> by_rank_;
    mutable std::map<const Detector*, Account> accounts_;
};

} // namespace stepprof::diagnosis
