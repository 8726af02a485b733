#pragma once

// Decides which call paths are thinned: their calls are all counted, but only a random few, the
// probes, are timed. Half of the budget is for the calls that are timed in full, and half for
// probes.

#include "utils/base/time.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace stepprof::runtime {

struct BudgetTerms {
    double share = 0;      ///< Of a thread's time. At 0 nothing is thinned.
    double timed_cost = 0; ///< Of a call that is timed in full, in nanoseconds.
    double probe_cost = 0;
    std::uint16_t longest_period = 1024;
};

/// The budget of one thread.
class Budget {
public:
    /// A path that is timed in full is reviewed after each so many calls.
    static constexpr std::int32_t kCallsPerReview = 512;

    /// The terms may change until the first review.
    Budget(const BudgetTerms* terms, std::uint64_t seed) noexcept
        : terms_{terms != nullptr ? *terms : kNoTerms}, random_{seed * 2 + 1} {}

    [[nodiscard]] bool is_limited() const noexcept { return terms_.share > 0; }

    /// Pays for the calls since a path's last review, each of which has taken `mean` by itself, and
    /// returns whether to thin it. The hottest paths come for review most often, and so go first.
    bool review(Nanoseconds now, double mean) noexcept {
        const auto passed = static_cast<double>(now - reviewed_at_.value_or(now));
        reviewed_at_ = now;
        credit_ =
            std::clamp(credit_ + passed * terms_.share / 2 - kCallsPerReview * terms_.timed_cost,
                       -kFirstCredit, kMostCredit);
        return credit_ < 0 && mean < affordable_mean();
    }

    /// Whether a thinned path's calls have become long enough to be timed in full again.
    [[nodiscard]] bool has_outgrown(double mean) const noexcept {
        return mean > 2 * affordable_mean();
    }

    /// How many calls a probe is to stand for. The period starts at 1 in each interval, so that a
    /// short interval has probes too and its first call, which is often cold, stands for no other.
    [[nodiscard]] std::uint16_t next_period(std::uint16_t period, double mean) const noexcept {
        constexpr double growth = 4;
        constexpr double usual_nesting = 2;
        const double wanted =
            terms_.probe_cost * usual_nesting / (terms_.share / 2 * std::max(mean, 1.0));
        return static_cast<std::uint16_t>(
            std::clamp(std::min(wanted, growth * period), 1.0, 1.0 * terms_.longest_period));
    }

    /// The calls to leave untimed before the next probe. They vary, so that no rhythm of the
    /// program's is in step with them.
    std::int32_t gap(std::uint16_t period) noexcept {
        random_ = random_ * 6364136223846793005U + 1442695040888963407U;
        const auto half = static_cast<std::uint32_t>(period / 2);
        return static_cast<std::int32_t>(period - 1 - half + (random_ >> 33U) % (2 * half + 1));
    }

private:
    /// So that a short run is timed in full, and a long quiet spell buys only a short burst.
    static constexpr double kFirstCredit = kMillisecond;
    static constexpr double kMostCredit = 10 * kMillisecond;
    static constexpr BudgetTerms kNoTerms{};

    /// Calls that take this long cannot exceed their half of the budget, however many there are.
    [[nodiscard]] double affordable_mean() const noexcept {
        return terms_.timed_cost / (terms_.share / 2);
    }

    const BudgetTerms& terms_;
    std::uint64_t random_;
    double credit_ = kFirstCredit;
    std::optional<Nanoseconds> reviewed_at_;
};

} // namespace stepprof::runtime
