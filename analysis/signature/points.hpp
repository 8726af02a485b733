#pragma once

// Signatures as points, and their standardisation.

#include "analysis/signature/components.hpp"
#include "analysis/signature/signature.hpp"

namespace stepprof::signature {

struct Metric {
    enum class Kind { Intrinsic, RegionCalls, RegionTime };

    Kind kind = Kind::Intrinsic;
    std::string subject; ///< The name of the intrinsic, or of the region.
    double grain = 1;    ///< As an Intrinsic's.

    /// As in "bytes", "calls of halo" and "time in halo".
    [[nodiscard]] std::string name() const;
};

struct Points {
    std::vector<Metric> metrics;
    Matrix rows; ///< No value is negative.
};

/// A point for each signature, of which there is at least one, with its sums divided by `steps`.
/// The metrics are the intrinsics that are not 0 throughout, and the calls of those few dozen
/// `regions` that differ most; `with_times` also the time in such regions.
Points points_of(const std::vector<Signature>& signatures, double steps,
                 const std::vector<std::string>& regions, bool with_times);

/// The logarithm of a ratio in which each side has the grain added.
double log_ratio(double value, double reference, double grain);

/// Logarithms about their mean, scaled so that values that differ by `tolerance` are 1 apart.
/// Dividing by the standard deviation instead would blow up the least noise of equal ranks.
Matrix standardised(const Points& points, double tolerance);

/// The standardised noise that is taken to be there even if the points have none.
inline constexpr double kLeastVariance = 1.0 / 16;

/// The columns that vary by more than rounding, the widest first, and at most a few dozen.
std::vector<std::size_t> varying_columns(const Matrix& deviations);

/// The first few components of so many standardised points, without those that show next to
/// nothing.
std::vector<Component> leading(std::vector<Component> components, std::size_t points);

Matrix columns_at(const Matrix& points, const std::vector<std::size_t>& columns);

} // namespace stepprof::signature
