#pragma once

// How a cost grows with a size, as one of the simple laws that the Extra-P tool searches.

#include <span>
#include <vector>

namespace stepprof::analysis {

/// constant + factor * x^(numerator/denominator) * log2(x)^logs
struct GrowthModel {
    struct Term {
        int numerator = 0;
        int denominator = 1;
        int logs = 0;

        [[nodiscard]] double at(double x) const;
        bool operator==(const Term&) const = default;
    };

    double constant = 0;
    double factor = 0; ///< 0 if the cost does not grow by more than its noise.
    Term term;

    [[nodiscard]] double at(double x) const { return constant + factor * term.at(x); }
};

struct Measurement {
    double x = 1; ///< At least 1.
    double y = 0;
    double noise = 0; ///< The standard deviation of the repeats behind `y`, if there were any.
};

/// With fewer, some law always fits.
inline constexpr std::size_t kLeastModelPoints = 5;

/// The law that best predicts each point from the others. There are at least 4, with different x.
GrowthModel fit_growth(std::span<const Measurement> points);

double standard_deviation(std::span<const double> values);

} // namespace stepprof::analysis
