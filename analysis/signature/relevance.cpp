#include "analysis/signature/relevance.hpp"

#include "analysis/signature/pursuit.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::signature {
namespace {

/// Each metric's standard deviation along each component. Their products are the covariances.
Matrix loadings_of(const std::vector<Component>& components) {
    Matrix loadings(components.size());
    for (const Component& component : components) {
        for (std::size_t metric = 0; metric < loadings.size(); ++metric) {
            loadings[metric].push_back(component.axis[metric] * std::sqrt(component.variance));
        }
    }
    return loadings;
}

/// Picks the metric that predicts most of what is left, takes that away, and goes on. Of those that
/// do nearly as well it picks the first, which is the widest.
void pick(Matrix loadings, double total, std::vector<Relevance::Row>& rows) {
    constexpr double enough = 0.95;
    constexpr double rounding = 1e-9;
    for (double explained = 0; explained < enough;) {
        Vector shares;
        for (const Vector& loading : loadings) {
            const double own = dot(loading, loading);
            double& share = shares.emplace_back();
            for (const Vector& other : loadings) {
                share +=
                    own > rounding * total ? std::pow(dot(loading, other), 2) / own / total : 0;
            }
        }
        const double most = *std::max_element(shares.begin(), shares.end());
        std::size_t best = 0;
        while (shares[best] < enough * most) {
            ++best;
        }
        rows[best].explains = shares[best];
        explained += shares[best];
        const Vector taken = loadings[best];
        for (Vector& other : loadings) {
            const double part = dot(other, taken) / dot(taken, taken);
            std::transform(other.begin(), other.end(), taken.begin(), other.begin(),
                           [part](double left, double right) { return left - part * right; });
        }
    }
}

void add_pursuit(const Matrix& scores, const std::vector<Component>& components,
                 Relevance& relevance) {
    const Matrix round = sphered(scores, leading(components, scores.size()), kLeastVariance);
    const Split split = pursue(round, first_positions(scores.size()));
    if (split.between == 0) {
        return;
    }
    Vector line;
    for (const Vector& point : round) {
        line.push_back(dot(point, split.direction));
    }
    relevance.separation = split.between / dot(line, line);
    for (std::size_t metric = 0; metric < relevance.rows.size(); ++metric) {
        Vector column;
        for (const Vector& point : scores) {
            column.push_back(point[metric]);
        }
        relevance.rows[metric].separates =
            std::abs(dot(column, line)) / std::sqrt(dot(column, column) * dot(line, line));
    }
}

} // namespace

Relevance relevance_of(const Points& points, double tolerance) {
    const Matrix standard = standardised(points, tolerance);
    const std::vector<std::size_t> columns = varying_columns(standard);
    const Matrix scores = columns_at(standard, columns);
    const Vector variances = mean_squares(scores);

    Relevance relevance;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const double spread = std::expm1(std::sqrt(variances[i]) * std::log1p(tolerance));
        relevance.rows.push_back({columns[i], spread, 0, 0});
    }
    std::vector<Component> components = principal_components(scores);
    double total = 0;
    for (const Component& component : components) {
        total += component.variance;
    }
    if (!components.empty()) {
        pick(loadings_of(components), total, relevance.rows);
        add_pursuit(scores, components, relevance);
    }
    std::erase_if(components, [&](const Component& each) { return each.variance < total / 100; });
    for (const Component& component : components) {
        relevance.component_shares.push_back(component.variance / total);
    }
    relevance.plane = projected(scores, components);
    for (Vector& point : relevance.plane) {
        point.resize(2);
    }
    std::stable_sort(
        relevance.rows.begin(), relevance.rows.end(),
        [](const auto& left, const auto& right) { return left.explains > right.explains; });
    return relevance;
}

} // namespace stepprof::signature
