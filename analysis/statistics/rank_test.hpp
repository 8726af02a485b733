#pragma once

// Whether two sets of independent launches differ, with no assumption about the shape of the noise.

#include <optional>
#include <span>
#include <vector>

namespace stepprof::analysis {

inline constexpr double kSignificance = 0.05;

/// Of `after` to `before`. It is infinite where only `before` is 0.
struct Ratio {
    struct Interval {
        double low = 0;
        double high = 0;
        /// Each of these holds 95% of the time by itself, so they lie a little further in.
        double at_least = 0;
        double at_most = 0;
    };

    double estimate = 1; ///< Hodges and Lehmann's: the median of the ratios of all pairs.
    std::optional<Interval> interval; ///< Of 95%. With too few values there is none.
};

/// Mann and Whitney's test for two sample sizes, of at least 1. It is exact, with ties too, for up
/// to 60 values in all, and uses the normal approximation beyond.
class RankTest {
public:
    RankTest(std::size_t before, std::size_t after);

    /// Two-sided.
    [[nodiscard]] double p_value(std::span<const double> before,
                                 std::span<const double> after) const;

    /// The values are at least 0.
    [[nodiscard]] Ratio ratio(std::span<const double> before, std::span<const double> after) const;

private:
    /// For values with no ties, the chance that at most so many pairs are in one given order.
    std::vector<double> at_most_;
};

/// Holm's adjustment, after which any number of true hypotheses are all kept 95% of the time.
std::vector<double> holm(const std::vector<double>& p_values);

/// The fewest repeats a side with which any p-value can be as low as `p`.
std::size_t repeats_to_reach(double p);

} // namespace stepprof::analysis
