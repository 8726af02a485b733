#pragma once

// The knowledge about one fault. The catalogue makes a method of it that establishes hypotheses.

#include "analysis/diagnosis/case.hpp"

namespace stepprof::diagnosis {

/// A hypothesis that holds, and is as narrow as it will get.
struct Suspect {
    const Case& known;
    const Component& component;
    Account account;                 ///< The charges that lie in the component.
    PathId path = model::kEmptyPath; ///< The code to change.
};

struct Detector {
    /// How its cost is spread over the steps.
    enum class Series { None, Loss, Duration };

    std::string fault;
    std::string method;

    std::function<Account(const Case&)> account;

    /// Fills in the finding's texts.
    std::function<void(const Suspect&, Finding&)> describe;

    /// Says what the case lacks for a whole test, if anything.
    std::function<std::optional<Gap>(const Case&, const Environment&)> gap = {};

    /// The kind of experiment that would add to this case, if any.
    std::function<std::optional<Experiment::Kind>(const Case&)> wants = {};

    Series series = Series::None;
    bool has_victims = false; ///< Other ranks wait for its culprits.
    bool groups = true;       ///< Regions that have it on the same workers are one finding.
    bool at_any_cost = false; ///< It is the user's, and a finding however little it costs.

    /// Faults that are only its symptoms where they are in the same code.
    std::vector<std::string> explains = {};
};

/// The charges of an account that lie in the component's code.
Account charges_in(const Account& account, const Component& component, const Totals& totals);

/// For Detector::wants, where a trace would show who waits for whom.
std::optional<Experiment::Kind> trace_if_ranks_wait(const Case& known);

// For Detector::gap.

std::optional<Gap> gap_without_ranks(const Case& known);
std::optional<Gap> gap_without_mpi(const Case& known, const Environment& environment);
std::optional<Gap> gap_without_sizes(const Case& known, const Environment& environment);
std::optional<Gap> gap_without_io(const Case& known, const Environment& environment);

} // namespace stepprof::diagnosis
