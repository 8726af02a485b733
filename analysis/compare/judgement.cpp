#include "analysis/compare/judgement.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace stepprof::analysis {
namespace {

void decide(Judgement& judgement, const Ratio& ratio, double threshold) {
    const bool significant = judgement.p_value.value_or(1) <= kSignificance && ratio.estimate != 1;
    const bool not_above = ratio.interval && ratio.interval->at_most <= 1 + threshold;
    if (significant) {
        judgement.verdict = ratio.estimate > 1 ? Verdict::Slower : Verdict::Faster;
    } else if (not_above && ratio.interval->at_least >= 1 - threshold) {
        judgement.verdict = Verdict::Same;
    }
    if (judgement.p_value) {
        const bool fails = significant && ratio.estimate > 1 + threshold;
        judgement.outcome =
            fails ? Outcome::Fail : (not_above ? Outcome::Pass : Outcome::Inconclusive);
    }
}

/// An interval narrows with the root of the repeats. It has to clear the threshold from below, or
/// with room for the adjustment to clear 1 from above.
std::size_t repeats_to_settle(const Ratio& ratio, std::size_t repeats, const Gate& gate) {
    constexpr double most = 1000;
    constexpr double room_for_adjustment = 1.7;
    const std::size_t least =
        std::max(repeats + 1, repeats_to_reach(kSignificance / static_cast<double>(gate.tested)));
    if (!ratio.interval) {
        return least;
    }
    const double estimate = std::log(ratio.estimate);
    const double gap = std::log1p(gate.threshold) - estimate;
    const double too_wide =
        gap > 0 ? (std::log(ratio.interval->at_most) - estimate) / gap
                : room_for_adjustment * (estimate - std::log(ratio.interval->low)) / estimate;
    const double needed = std::fmin(most, static_cast<double>(repeats) * too_wide * too_wide);
    return std::max(least, static_cast<std::size_t>(std::ceil(needed)));
}

} // namespace

std::string_view word_for(Verdict verdict) {
    constexpr std::array<std::string_view, 6> words{"slower", "faster",  "same",
                                                    "added",  "removed", "inconclusive"};
    return words[static_cast<std::size_t>(verdict)];
}

std::string_view word_for(Outcome outcome) {
    constexpr std::array<std::string_view, 3> words{"pass", "fail", "inconclusive"};
    return words[static_cast<std::size_t>(outcome)];
}

Judgements judge(const std::vector<Launches>& figures, double threshold) {
    Judgements result{std::vector<Judgement>(figures.size()), {}};
    std::optional<RankTest> test;
    std::size_t repeats = 0;
    std::vector<Judgement*> tested;
    std::vector<double> p_values;
    for (std::size_t i = 0; i < figures.size(); ++i) {
        const auto& [before, after, matters] = figures[i];
        Judgement& judgement = result.each[i];
        if (before.empty() || after.empty()) {
            judgement.verdict = before.empty() ? Verdict::Added : Verdict::Removed;
            continue;
        }
        if (!test) {
            test.emplace(before.size(), after.size());
            repeats = std::min(before.size(), after.size());
        }
        judgement.ratio = test->ratio(before, after);
        if (matters) {
            tested.push_back(&judgement);
            p_values.push_back(test->p_value(before, after));
        }
    }
    p_values = holm(p_values);
    for (std::size_t i = 0; i < tested.size(); ++i) {
        tested[i]->p_value = p_values[i];
    }

    Gate& gate = result.gate;
    gate = {threshold, tested.empty() ? Outcome::Inconclusive : Outcome::Pass, tested.size(), {}};
    bool failed = false;
    for (Judgement& judgement : result.each) {
        if (!judgement.ratio) {
            continue;
        }
        const Ratio ratio = *judgement.ratio;
        decide(judgement, ratio, threshold);
        failed |= judgement.outcome == Outcome::Fail;
        if (judgement.outcome == Outcome::Inconclusive) {
            gate.outcome = Outcome::Inconclusive;
            gate.repeats_needed =
                std::max(gate.repeats_needed.value_or(0), repeats_to_settle(ratio, repeats, gate));
        }
    }
    if (failed) {
        gate.outcome = Outcome::Fail;
        gate.repeats_needed.reset();
    }
    return result;
}

} // namespace stepprof::analysis
