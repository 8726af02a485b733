#pragma once

#include "analysis/contract/verdict.hpp"

namespace stepprof::contract {

/// Grades the intervals of one run, in order. It does not look ahead, so a live run gets the
/// verdicts that it would get afterwards.
class Judge {
public:
    Judge(Contract contract, Grader grader);

    /// With a `flaw`, the interval gets no grade.
    Verdict judge(Observation observation, std::optional<std::string_view> flaw = {});

    [[nodiscard]] const Contract& contract() const { return contract_; }

private:
    /// Finds the stage, and the application's distance from it.
    void match(Verdict& verdict) const;
    double shortfall(const Verdict& verdict, const Expectation& expected);

    Contract contract_;
    Grader grader_;
    std::map<std::string, std::vector<std::size_t>> stages_of_;
    /// For each phase, how its first few intervals stood to the projected rate.
    std::map<std::string, std::vector<double>> first_shortfalls_;
    std::map<std::string, std::int64_t> in_a_row_; ///< For each phase.
};

} // namespace stepprof::contract
