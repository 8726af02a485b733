#pragma once

// Classes of points that behave alike. The same points always give the same classes.

#include "analysis/signature/points.hpp"
#include "analysis/signature/pursuit.hpp"

namespace stepprof::signature {

struct ClusterOptions {
    /// Groups whose centres differ by less than this fraction in every metric are one class.
    double tolerance = 0.1;
    /// Points with no gap between them are one class however far they spread, unless this limits
    /// the radius.
    std::optional<double> widest = {};
    std::size_t most_classes = 32;
};

struct Class {
    Members members;                ///< In ascending order. Their number is the class's weight.
    std::size_t representative = 0; ///< The member nearest to the centre.
    Vector centroid;                ///< The mean of each metric.
    double radius = 0; ///< The fraction by which a member is at most off the centre in a metric.
};

/// In the order of their first members.
std::vector<Class> cluster(const Points& points, const ClusterOptions& options = {});

/// How badly these groups fit the points: the root mean square of each point's largest deviation
/// from its group's centre, as a fraction.
double clustering_error(const Points& points, const std::vector<Members>& groups);

} // namespace stepprof::signature
