#include "analysis/contract/judge.hpp"

#include "analysis/signature/points.hpp"
#include "analysis/statistics/median.hpp"

#include <tuple>

namespace stepprof::contract {
namespace {

/// The farthest intrinsic's distance and position.
std::pair<double, std::size_t> distance_from(const Stage& stage, const Observation& observation) {
    std::pair<double, std::size_t> farthest{0, 0};
    for (std::size_t i = 0; i < stage.intrinsics.size(); ++i) {
        const std::optional<Term>& term = stage.intrinsics[i];
        const std::optional<double>& value = observation.intrinsics[i];
        if (term && value) {
            const double offset = term->offset(*value, signature::kIntrinsics[i].grain);
            farthest = std::max(farthest, {std::abs(offset), i});
        }
    }
    return farthest;
}

double steps_away(const Range& steps, std::int64_t step) {
    return std::abs(static_cast<double>(std::clamp(step, steps.first, steps.last)) -
                    static_cast<double>(step));
}

Expectation expectation_of(const Stage& stage, std::size_t position, double work) {
    const double usual = stage.centroid(signature::kWork);
    const Term time = stage.time.scaled(work > 0 && usual > 0 ? work / usual : 1);
    Expectation expected{position, {}, time, time.centroid * stage.waiting, stage.rate};
    for (std::size_t i = 0; i < stage.intrinsics.size(); ++i) {
        if (stage.intrinsics[i]) {
            expected.intrinsics[i] = stage.centroid(i);
        }
    }
    return expected;
}

Cause cause_of(const Distances& distances) {
    // A user's rules may find a violation within the radius; "outside" then shrinks with it.
    const double outside = std::min(1.0, distances.largest() * 2 / 3);
    if (distances.application > outside) {
        return Cause::Application;
    }
    return distances.system > outside ? Cause::System : Cause::Model;
}

} // namespace

Judge::Judge(Contract contract, Grader grader)
    : contract_{std::move(contract)}, grader_{std::move(grader)} {
    for (std::size_t i = 0; i < contract_.stages.size(); ++i) {
        stages_of_[contract_.stages[i].phase].push_back(i);
    }
}

void Judge::match(Verdict& verdict) const {
    const Observation& observed = verdict.observed;
    const auto candidates = stages_of_.find(observed.phase);
    if (candidates == stages_of_.end()) {
        return;
    }
    // The nearest of the stages that have the step. If none has it, the latest one that fits.
    std::optional<std::tuple<bool, double, double>> best;
    for (const std::size_t position : candidates->second) {
        const Stage& stage = contract_.stages[position];
        const auto [distance, farthest] = distance_from(stage, observed);
        const double away = steps_away(stage.steps, observed.step);
        const std::tuple rank{away > 0, away > 0 ? std::max(distance, 1.0) : distance, away};
        if (!best || rank < *best) {
            best = rank;
            verdict.distances.application = distance;
            verdict.farthest = farthest;
            verdict.expected = expectation_of(stage, position, observed.work());
        }
    }
}

double Judge::shortfall(const Verdict& verdict, const Expectation& expected) {
    constexpr std::size_t enough = 8;
    const Observation& observed = verdict.observed;
    const double promised = expected.rate && observed.work() > 0
                                ? observed.work() / *expected.rate * kSecond
                                : expected.time.centroid;
    double shortfall = signature::log_ratio(observed.time, promised, kTimeGrain);

    const double radius = std::log1p(expected.time.radius);

    // A projected rate is a guess until the machine has delivered it. What has been missing from
    // the start is therefore the model's fault, and only a fall from there the system's.
    if (contract_.projection != Projection::None) {
        std::vector<double>& first = first_shortfalls_[observed.phase];
        const double from_the_start = first.empty() ? shortfall : analysis::median(first);
        const bool has_fallen = shortfall - from_the_start > 1.5 * radius;
        if (first.size() < enough && verdict.distances.application <= 1 && !has_fallen) {
            first.push_back(shortfall);
        }
        // Where the model is off already, a fall has to be a violation by itself to take the blame.
        const bool never_held = from_the_start > radius;
        shortfall = never_held && !has_fallen ? 0 : shortfall - std::max(from_the_start, 0.0);
    }
    return std::max(shortfall, 0.0) / radius;
}

Verdict Judge::judge(Observation observation, std::optional<std::string_view> flaw) {
    Verdict verdict;
    verdict.observed = std::move(observation);
    if (!flaw) {
        match(verdict);
    }
    if (!verdict.expected) {
        verdict.why_ungraded = flaw.value_or("its phase is not in the contract");
        return verdict;
    }
    const Expectation& expected = *verdict.expected;
    verdict.distances.time = std::abs(expected.time.offset(verdict.observed.time, kTimeGrain));
    verdict.distances.system = shortfall(verdict, expected);
    verdict.grade = grader_.grade(verdict.distances, verdict.observed.step);
    if (!verdict.grade) {
        verdict.why_ungraded = "no rule fires";
    } else if (*verdict.grade < contract_.threshold) {
        verdict.cause = cause_of(verdict.distances);
        verdict.in_a_row = ++in_a_row_[verdict.observed.phase];
    } else {
        in_a_row_.erase(verdict.observed.phase);
    }
    return verdict;
}

} // namespace stepprof::contract
