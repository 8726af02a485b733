#pragma once

#include "analysis/contract/contract.hpp"
#include "analysis/contract/grading.hpp"

namespace stepprof::contract {

enum class Cause { Application, System, Model };

/// In the order of the enumerators.
inline constexpr auto kCauseWords =
    std::to_array<std::string_view>({"application", "system", "model"});

inline std::string_view word_for(Cause cause) {
    return kCauseWords.at(static_cast<std::size_t>(cause));
}

/// What the contract says of one interval.
struct Expectation {
    std::size_t stage = 0;
    signature::Intrinsics intrinsics; ///< The stage's centroids.
    Term time;                        ///< For the work that was observed.
    double waiting = 0;
    std::optional<double> rate;
};

struct Verdict {
    Observation observed;
    std::optional<Expectation> expected;
    Distances distances;
    std::size_t farthest = 0; ///< The intrinsic that gives the application's distance.
    std::optional<double> grade;
    std::string_view why_ungraded;
    std::optional<Cause> cause; ///< Only a violation has one.
    /// The violations of its phase, up to and with this one, since that last kept the contract.
    std::int64_t in_a_row = 0;
};

enum class Outcome { Kept, Violated, Inconclusive };

struct Summary {
    Outcome outcome = Outcome::Inconclusive;
    std::int64_t kept = 0;
    std::int64_t ungraded = 0;
    std::array<std::int64_t, kCauseWords.size()> causes{};
    std::int64_t most_in_a_row = 0;
    /// The time by which the violations are off, over all the time that was predicted.
    double share_off = 0;
    /// Of the predicted times: all the errors over all the time, and each one's over its time.
    std::optional<double> error;
    std::optional<double> mean_error;
    std::vector<std::string> doubts; ///< Why a run that violates nothing is still not cleared.

    [[nodiscard]] std::int64_t violated() const { return causes[0] + causes[1] + causes[2]; }
};

inline constexpr std::int64_t kUsualStreak = 3;
inline constexpr double kMostShareOff = 0.1;

/// Noise violates an interval now and then. A run violates the contract if its application does,
/// if `streak` intervals in a row do, or if the violations are off by much of the whole time.
Summary summarise(const std::vector<Verdict>& verdicts, std::int64_t streak,
                  std::vector<std::string> doubts);

} // namespace stepprof::contract
