// A finding predicts that a run gets shorter when its fault is removed. A later run tests that.

#include "analysis/diagnosis/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

bool is_untested(const std::string& fault, const Diagnosis& diagnosis) {
    return std::any_of(
        diagnosis.untested.begin(), diagnosis.untested.end(), [&fault](const Gap& gap) {
            return std::find(gap.faults.begin(), gap.faults.end(), fault) != gap.faults.end();
        });
}

bool are_alike(std::int64_t before, std::int64_t after) {
    constexpr std::int64_t tenth = 10;
    return tenth * std::abs(after - before) <= before;
}

/// Why the gain of the later run says nothing about a fix, if it does not. A fix may change the
/// calls of any region, but hardly those of all.
std::string unlike_work(const Diagnosis& before, const Diagnosis& after) {
    if (!after.is_complete || !before.is_complete) {
        return (after.is_complete ? "The earlier" : "The later") +
               std::string{" run is not complete"};
    }
    if (!are_alike(before.steps, after.steps)) {
        return fmt::format("The runs have {} and {} steps", before.steps, after.steps);
    }
    bool any_common = before.calls.empty() || after.calls.empty();
    std::size_t repeated = 0;
    bool any_alike = false;
    for (const auto& [path, calls] : before.calls) {
        if (const auto later = after.calls.find(path); later != after.calls.end()) {
            any_common = true;
            repeated += calls > 1 ? 1 : 0;
            any_alike |= calls > 1 && are_alike(calls, later->second);
        }
    }
    if (!any_common) {
        return "The runs have no region in common";
    }
    return any_alike || repeated < 2 || before.steps > 0
               ? ""
               : "No region is called as often in both runs";
}

/// The finding of the later run that is about the same fault in the same code.
const Finding* successor_of(const Finding& finding, const Diagnosis& after) {
    for (const Finding& later : after.findings) {
        const Names& path = finding.component.path;
        if (later.fault == finding.fault &&
            (are_nested(later.component.path, path) ||
             std::find(later.similar.begin(), later.similar.end(), path) != later.similar.end())) {
            return &later;
        }
    }
    return nullptr;
}

} // namespace

std::vector<Check> check_fix(const Diagnosis& before, const Diagnosis& after) {
    using Verdict = Check::Verdict;
    constexpr double nearly = 0.9;
    std::vector<Check> checks;
    const Nanoseconds saved = before.elapsed - after.elapsed;
    Nanoseconds unclaimed = saved; // The same gain cannot confirm two findings.
    for (const Finding& finding : before.findings) {
        Check& check = checks.emplace_back(Check{finding, Verdict::Remains, saved});
        const Nanoseconds promised = finding.recoverable.value_or(0);
        const Finding* later = successor_of(finding, after);
        check.left = later != nullptr ? later->recoverable : std::nullopt;
        if (later != nullptr &&
            (2 * check.left.value_or(promised) >= promised ||
             later->share().value_or(0) >= nearly * finding.share().value_or(0))) {
            continue;
        }
        if (check.obstacle = unlike_work(before, after); !check.obstacle.empty()) {
            check.verdict = Verdict::Untested;
            continue;
        }
        const Nanoseconds removed = promised - check.left.value_or(0);
        if (!finding.recoverable || 2 * unclaimed >= removed) {
            check.verdict = Verdict::Confirmed;
            unclaimed -= std::min(removed, std::max<Nanoseconds>(unclaimed, 0));
        } else {
            check.verdict = Verdict::Rejected;
        }
        // A gain of the promised size speaks for itself, even where the fault cannot be looked for.
        if (later == nullptr && is_untested(finding.fault, after) &&
            (check.verdict == Verdict::Rejected || !finding.recoverable)) {
            check.verdict = Verdict::Untested;
            check.obstacle = "The later run lacks what its test needs";
        }
    }
    return checks;
}

} // namespace stepprof::diagnosis
