#include "analysis/contract/verdict.hpp"

#include <cmath>

namespace stepprof::contract {

Summary summarise(const std::vector<Verdict>& verdicts, std::int64_t streak,
                  std::vector<std::string> doubts) {
    Summary summary;
    double predicted = 0;
    double measured = 0;
    double errors = 0;
    double relative_errors = 0;
    double violations = 0;
    for (const Verdict& verdict : verdicts) {
        if (!verdict.grade || !verdict.expected) {
            ++summary.ungraded;
            continue;
        }
        const double time = std::max(verdict.observed.time, 1.0);
        const double error = std::abs(verdict.observed.time - verdict.expected->time.centroid);
        predicted += verdict.expected->time.centroid;
        measured += time;
        errors += error;
        relative_errors += error / time;
        violations += verdict.cause ? error : 0;
        ++(verdict.cause ? summary.causes.at(static_cast<std::size_t>(*verdict.cause))
                         : summary.kept);
        summary.most_in_a_row = std::max(summary.most_in_a_row, verdict.in_a_row);
    }
    if (const std::int64_t graded = summary.kept + summary.violated(); graded > 0) {
        summary.error = errors / measured;
        summary.mean_error = relative_errors / static_cast<double>(graded);
        summary.share_off = violations / std::max(predicted, 1.0);
    } else {
        doubts.emplace_back("no interval could be graded");
    }
    summary.doubts = std::move(doubts);
    if (summary.causes[static_cast<std::size_t>(Cause::Application)] > 0 ||
        summary.most_in_a_row >= streak || summary.share_off > kMostShareOff) {
        summary.outcome = Outcome::Violated;
    } else {
        summary.outcome = summary.doubts.empty() ? Outcome::Kept : Outcome::Inconclusive;
    }
    return summary;
}

} // namespace stepprof::contract
