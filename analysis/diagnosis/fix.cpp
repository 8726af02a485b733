// A finding predicts that a run gets shorter when its fault is removed. A later run tests that.

#include "analysis/diagnosis/conclusion.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

bool is_untested(const std::string& fault, const Diagnosis& diagnosis) {
    return std::any_of(
        diagnosis.untested.begin(), diagnosis.untested.end(), [&fault](const Gap& gap) {
            return std::find(gap.faults.begin(), gap.faults.end(), fault) != gap.faults.end();
        });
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
    std::vector<Check> checks;
    const Nanoseconds saved = before.elapsed - after.elapsed;
    Nanoseconds unclaimed = saved; // The same gain cannot confirm two findings.
    for (const Finding& finding : before.findings) {
        Check& check = checks.emplace_back(Check{finding, Verdict::Remains, saved});
        const Nanoseconds promised = finding.recoverable.value_or(0);
        const Finding* later = successor_of(finding, after);
        check.left = later != nullptr ? later->recoverable : std::nullopt;
        if (later != nullptr && 2 * check.left.value_or(promised) >= promised) {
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
        }
    }
    return checks;
}

} // namespace stepprof::diagnosis
