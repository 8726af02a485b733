#include "analysis/signature/clustering.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::signature {
namespace {

using Groups = std::vector<Members>;

/// Each point less the centre of its group.
Matrix within(const Matrix& points, const Groups& groups) {
    Matrix deviations;
    for (const Members& members : groups) {
        Matrix more = centred(rows_at(points, members));
        std::move(more.begin(), more.end(), std::back_inserter(deviations));
    }
    return deviations;
}

double largest_entry(const Vector& point) {
    double largest = 0;
    for (const double entry : point) {
        largest = std::max(largest, std::abs(entry));
    }
    return largest;
}

/// The leading principal components, in which the search takes place.
Matrix reduced(const Matrix& standard) {
    const Matrix varying = columns_at(standard, varying_columns(standard));
    return projected(varying, leading(principal_components(varying), varying.size()));
}

/// Half the Bayesian information criterion of normal groups with one covariance, given who is in
/// which. Cutting a single cloud in two costs more to label than it explains.
double description_length(const Groups& groups, const std::vector<Component>& noise, double count) {
    double length = 0;
    for (const Component& component : noise) {
        length += count / 2 * std::log(component.variance + kLeastVariance);
    }
    for (const Members& members : groups) {
        const auto size = static_cast<double>(members.size());
        length += size * std::log(count / size) +
                  static_cast<double>(noise.size() + 1) / 2 * std::log(count);
    }
    return length;
}

void apply(Split split, std::size_t group, Groups& groups) {
    groups[group] = std::move(split.low);
    groups.push_back(std::move(split.high));
}

/// Cuts again and again where pursuit finds the clearest gap, and keeps the best of the stages. It
/// goes on past a cut that does not pay, since a row of equal groups pays only once it is all cut.
Groups natural_groups(const Matrix& points, std::size_t most) {
    Groups groups{first_positions(points.size())};
    Groups best;
    double shortest = 0;
    for (;;) {
        const std::vector<Component> noise = principal_components(within(points, groups));
        const double length = description_length(groups, noise, static_cast<double>(points.size()));
        if (best.empty() || length < shortest) {
            best = groups;
            shortest = length;
        }
        if (groups.size() >= std::min(most, 2 * best.size() + 8)) {
            return best;
        }
        const Matrix round = sphered(points, noise, kLeastVariance);
        Split clearest;
        std::size_t where = 0;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            if (Split split = pursue(round, groups[i]); split.between > clearest.between) {
                clearest = std::move(split);
                where = i;
            }
        }
        if (clearest.between < 1) {
            return best;
        }
        apply(std::move(clearest), where, groups);
    }
}

struct Extent {
    Vector centre;
    Vector variances;

    /// Whether in some metric the centres are a tolerance apart, with half of one clear between
    /// two standard deviations of each.
    [[nodiscard]] bool is_apart_from(const Extent& other) const {
        for (std::size_t i = 0; i < centre.size(); ++i) {
            const double reach = 2 * (std::sqrt(variances[i]) + std::sqrt(other.variances[i]));
            if (std::abs(centre[i] - other.centre[i]) >= std::max(reach + 0.5, 1.0)) {
                return true;
            }
        }
        return false;
    }
};

/// Joins the first two groups that are not apart, and returns false if there are none. Beside a
/// tight group a loose one gets cut up, since the search gives them all one covariance.
bool join_near(const Matrix& standard, Groups& groups) {
    std::vector<Extent> extents;
    for (const Members& members : groups) {
        const Matrix rows = rows_at(standard, members);
        Extent extent{column_means(rows), mean_squares(centred(rows))};
        for (std::size_t other = 0; other < extents.size(); ++other) {
            if (!extent.is_apart_from(extents[other])) {
                groups[other].insert(groups[other].end(), members.begin(), members.end());
                std::sort(groups[other].begin(), groups[other].end());
                groups.erase(groups.begin() + std::ssize(extents));
                return true;
            }
        }
        extents.push_back(std::move(extent));
    }
    return false;
}

/// Cuts the widest group across its widest metric. Returns false if all are within `limit`.
bool cut_widest(const Matrix& standard, double limit, Groups& groups) {
    Vector direction;
    std::size_t where = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        for (const Vector& deviation : centred(rows_at(standard, groups[i]))) {
            for (std::size_t metric = 0; metric < deviation.size(); ++metric) {
                if (std::abs(deviation[metric]) > limit) {
                    limit = std::abs(deviation[metric]);
                    direction.assign(deviation.size(), 0);
                    direction[metric] = 1;
                    where = i;
                }
            }
        }
    }
    Split split = split_along(standard, groups[where], direction);
    const bool found = split.between > 0;
    if (found) {
        apply(std::move(split), where, groups);
    }
    return found;
}

Class class_of(const Points& points, const Matrix& standard, const Members& members, double unit) {
    constexpr double rounding = 1e-9;
    Class result{members, members.front(), column_means(rows_at(points.rows, members)), 0};
    const Matrix deviations = centred(rows_at(standard, members));
    double nearest = dot(deviations.front(), deviations.front());
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (const double square = dot(deviations[i], deviations[i]); square < nearest - rounding) {
            nearest = square;
            result.representative = members[i];
        }
        if (const double off = largest_entry(deviations[i]); off > rounding) {
            result.radius = std::max(result.radius, std::expm1(unit * off));
        }
    }
    return result;
}

} // namespace

std::vector<Class> cluster(const Points& points, const ClusterOptions& options) {
    const double unit = std::log1p(options.tolerance);
    const Matrix standard = standardised(points, options.tolerance);
    Groups groups = natural_groups(reduced(standard), options.most_classes);
    while (join_near(standard, groups)) {
    }
    while (options.widest && groups.size() < options.most_classes &&
           cut_widest(standard, std::log1p(*options.widest) / unit, groups)) {
    }
    std::sort(groups.begin(), groups.end());
    std::vector<Class> classes;
    for (const Members& members : groups) {
        classes.push_back(class_of(points, standard, members, unit));
    }
    return classes;
}

double clustering_error(const Points& points, const std::vector<Members>& groups) {
    const double plain_logarithms = std::expm1(1.0);
    double squares = 0;
    for (const Vector& deviation : within(standardised(points, plain_logarithms), groups)) {
        squares += std::pow(largest_entry(deviation), 2);
    }
    return std::expm1(std::sqrt(squares / static_cast<double>(points.rows.size())));
}

} // namespace stepprof::signature
