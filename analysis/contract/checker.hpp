#pragma once

#include "analysis/contract/judge.hpp"
#include "analysis/query/overview.hpp"

namespace stepprof::contract {

struct Check {
    Contract contract;
    std::int64_t streak = kUsualStreak;
    std::vector<Verdict> verdicts;
    Summary summary;
};

/// Holds a run against a contract, from the snapshots of its intervals, in order. Its functions
/// throw an Error, with the contract's line, if the run lacks a name that the contract gives.
class Checker {
public:
    Checker(Contract contract, Grader grader, Selection selection = {});

    /// Grades the earlier intervals, to which nothing more can come.
    void add(const model::Snapshot& snapshot);

    /// Grades the rest.
    void flush();

    /// One for each interval that a dump has ended.
    [[nodiscard]] const std::vector<Verdict>& verdicts() const { return verdicts_; }

    [[nodiscard]] Check finish(analysis::RunState state, std::int64_t streak) &&;

private:
    void grade(const signature::Interval& interval);
    void require_names(const Verdict& verdict) const;
    [[nodiscard]] std::vector<std::string> missing_phases() const;

    Selection selection_;
    signature::Reader reader_;
    Judge judge_;
    std::vector<Verdict> verdicts_;
    std::set<std::string> phases_;
    std::set<std::string> flaws_;
};

} // namespace stepprof::contract
