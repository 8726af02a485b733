#include "analysis/contract/checker.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::contract {
namespace {

signature::Source source_for(const Contract& contract, const Selection& selection) {
    signature::Source source = contract.source();
    source.selection = {selection.phase, selection.steps, {}};
    return source;
}

} // namespace

Checker::Checker(Contract contract, Grader grader, Selection selection)
    : selection_{std::move(selection)}, reader_{source_for(contract, selection_)},
      judge_{std::move(contract), std::move(grader)} {}

void Checker::add(const model::Snapshot& snapshot) {
    const std::optional<Rank>& ranks = judge_.contract().ranks;
    if (ranks && *ranks != snapshot.header.ranks) {
        throw Error{
            fmt::format("it is for {} and the run has {}; without its key ranks it takes any",
                        counted(*ranks, "rank"), snapshot.header.ranks)};
    }
    for (const signature::Interval& interval : reader_.add(snapshot)) {
        grade(interval);
    }
}

void Checker::flush() {
    for (const signature::Interval& interval : reader_.flush()) {
        grade(interval);
    }
}

void Checker::grade(const signature::Interval& interval) {
    if (!interval.dumped) {
        return;
    }
    phases_.insert(interval.phase);
    const auto flaw = flaw_of(interval);
    Verdict verdict = judge_.judge(observe(interval, !judge_.contract().clock), flaw);
    require_names(verdict);
    if (!verdict.grade && !interval.held && (flaw || verdict.expected)) {
        flaws_.emplace(verdict.why_ungraded);
    }
    verdicts_.push_back(std::move(verdict));
}

void Checker::require_names(const Verdict& verdict) const {
    const Contract& contract = judge_.contract();
    if (contract.clock) {
        about(fmt::format("line {}", contract.clock->line), [&] { reader_.require_clock(); });
    }
    if (contract.work && verdict.expected && verdict.expected->intrinsics[signature::kWork] > 0) {
        about(fmt::format("line {}", contract.work->line), [&] { reader_.require_work(); });
    }
}

std::vector<std::string> Checker::missing_phases() const {
    std::vector<std::string> doubts;
    std::set<std::string> told;
    for (const Stage& stage : judge_.contract().stages) {
        if (!phases_.contains(stage.phase) && told.insert(stage.phase).second) {
            doubts.push_back(fmt::format("line {} of the contract: the run has no phase {}; {}",
                                         stage.line, quote(stage.phase),
                                         nearest_name(stage.phase, phases_, "phases")));
        }
    }
    return doubts;
}

Check Checker::finish(analysis::RunState state, std::int64_t streak) && {
    flush();
    std::vector<std::string> doubts;
    if (!selection_.by_label() && !phases_.empty()) {
        doubts = missing_phases();
    }
    for (const std::string& flaw : flaws_) {
        doubts.push_back("some intervals have no grade: " + flaw);
    }
    if (state != analysis::RunState::Complete) {
        doubts.push_back(fmt::format("the run is {}", analysis::word_for(state)));
    }
    Summary summary = summarise(verdicts_, streak, std::move(doubts));
    return {judge_.contract(), streak, std::move(verdicts_), std::move(summary)};
}

} // namespace stepprof::contract
