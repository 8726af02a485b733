#pragma once

// Projection pursuit: the direction along which points fall most clearly into two groups. Principal
// components look for variance, so wide noise in one metric can hide a narrow gap in another.

#include "analysis/signature/components.hpp"

namespace stepprof::signature {

using Members = std::vector<std::size_t>; ///< Positions of points.

struct Split {
    Vector direction; ///< Of length 1.
    /// The index that is pursued: the sum of squares between the two groups, along the direction.
    double between = 0;
    Members low; ///< Both are empty if the points coincide. They are in ascending order.
    Members high;
};

/// The best place to cut these points along one direction.
Split split_along(const Matrix& points, const Members& members, Vector direction);

/// The points should be sphered, so that no direction wins by its scale alone.
Split pursue(const Matrix& points, const Members& members);

Members first_positions(std::size_t count);
Matrix rows_at(const Matrix& points, const Members& members);

} // namespace stepprof::signature
