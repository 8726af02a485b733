#pragma once

// Tells changes from noise, for many figures at once. docs/comparing.md has the method.

#include "analysis/statistics/rank_test.hpp"

#include <string_view>

namespace stepprof::analysis {

enum class Verdict { Slower, Faster, Same, Added, Removed, Inconclusive };
enum class Outcome { Pass, Fail, Inconclusive };

std::string_view word_for(Verdict verdict);
std::string_view word_for(Outcome outcome);

/// One figure, with a value for each launch. A side that never has it is empty.
struct Launches {
    std::vector<double> before;
    std::vector<double> after;
    bool matters = false; ///< It has to be decided without looking at the difference.
};

struct Judgement {
    Verdict verdict = Verdict::Inconclusive;
    std::optional<Ratio> ratio;
    // Only for a figure that matters:
    std::optional<double> p_value; ///< Adjusted for the number of those.
    std::optional<Outcome> outcome;
};

struct Gate {
    double threshold = 0; ///< As a fraction.
    Outcome outcome = Outcome::Inconclusive;
    std::size_t tested = 0;
    /// If it is inconclusive for want of them: about how many a side would settle it.
    std::optional<std::size_t> repeats_needed;
};

struct Judgements {
    std::vector<Judgement> each;
    Gate gate;
};

/// Every side that is not empty has as many values as the others of that side.
Judgements judge(const std::vector<Launches>& figures, double threshold);

} // namespace stepprof::analysis
