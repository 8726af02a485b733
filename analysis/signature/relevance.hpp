#pragma once

// Which metrics matter: most of them move together, so a few stand for all.

#include "analysis/signature/points.hpp"

namespace stepprof::signature {

struct Relevance {
    struct Row {
        std::size_t metric = 0;
        double spread = 0; ///< Its standard deviation, as a fraction.
        /// The share of all the variance that it accounts for beyond the rows before it. It is 0
        /// for one that was not picked.
        double explains = 0;
        /// From 0 to 1: how closely it follows the direction that projection pursuit finds.
        double separates = 0;
    };

    /// The metrics that vary: first the picked ones, which account for 95% of the variance.
    std::vector<Row> rows;
    Vector component_shares; ///< Of the variance, for each principal component that has 1% of it.
    /// The share of the variance along the pursued direction that lies between its two groups. One
    /// normal cloud has 0.64, and two tight groups nearly 1.
    double separation = 0;
    Matrix plane; ///< Each point on the first two principal components.
};

Relevance relevance_of(const Points& points, double tolerance);

} // namespace stepprof::signature
