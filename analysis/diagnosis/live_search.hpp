#pragma once

// The search of a run that goes on. Each experiment is a window of its next few periods, and when
// one search has ended another begins, since a fault may come at any time.

#include "analysis/diagnosis/conclusion.hpp"
#include "analysis/run/follower.hpp"

namespace stepprof::diagnosis {

class LiveSearch final : private Environment {
public:
    /// Asks the run to switch regions on and off, by their names.
    /// Returns whether it has obeyed.
    using Switch =
        std::function<bool(const std::set<std::string>& on, const std::set<std::string>& off)>;

    LiveSearch(const Catalogue& catalogue, std::string run, Selection selection,
               Switch switch_regions);

    /// Takes the periods in order. Returns the findings that are new.
    std::vector<Finding> add(const analysis::Period& period);

    /// For when the run is over: ends the search on what there is. Returns the findings that are
    /// new.
    std::vector<Finding> finish(const analysis::Listing& listing);

    /// With each fault that has been found so far, as it has last been seen.
    [[nodiscard]] const Diagnosis& diagnosis() const { return diagnosis_; }

    /// The regions that it has switched off.
    [[nodiscard]] const std::set<std::string>& switched_off() const { return off_; }

private:
    using Snapshots = std::vector<model::Snapshot>;

    [[nodiscard]] bool offers(Experiment::Kind kind) const override;
    [[nodiscard]] std::string way_to(Experiment::Kind kind) const override;
    std::optional<Results> perform(const Experiment& experiment) override;
    [[nodiscard]] const Totals* outline() const override;

    void instrument(const Experiment& experiment);
    [[nodiscard]] bool is_full() const;
    std::shared_ptr<const Observation> close_window();
    std::vector<Finding> search();
    std::vector<Finding> take_conclusion(Diagnosis latest);

    const Catalogue& catalogue_;
    Source source_; ///< Without its snapshots.
    Switch switch_;
    std::optional<Solver> solver_;
    std::set<std::string> standing_;
    std::int64_t searches_ = 0;

    std::deque<Snapshots> periods_; ///< Since the latest switch, as far as they are kept.
    std::int64_t fresh_ = 0;        ///< The last of those, which no window has had.
    const Experiment* instrumented_ = nullptr;
    std::set<std::string> off_;
    Nanoseconds switched_unix_ = 0;
    std::shared_ptr<const Observation> outline_;
    std::shared_ptr<const Observation> latest_;
    bool is_over_ = false;

    Diagnosis diagnosis_;
};

} // namespace stepprof::diagnosis
