#pragma once

// Principal components, and the little linear algebra that goes with them.

#include <numeric>
#include <vector>

namespace stepprof::signature {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>; ///< A row for each point. There is at least one.

inline double dot(const Vector& left, const Vector& right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

Vector column_means(const Matrix& points);

/// The points less their mean.
Matrix centred(Matrix points);

/// The mean square of each column.
Vector mean_squares(const Matrix& points);

struct Component {
    double variance = 0;
    Vector axis; ///< Of length 1, with its largest entry positive.
};

/// Of points whose mean is 0; the greatest variance first.
std::vector<Component> principal_components(const Matrix& deviations);

/// The points' coordinates along the components.
Matrix projected(const Matrix& points, const std::vector<Component>& components);

/// The same, each divided by the root of its component's variance plus `floor`.
Matrix sphered(const Matrix& points, const std::vector<Component>& components, double floor);

} // namespace stepprof::signature
