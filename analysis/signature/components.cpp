#include "analysis/signature/components.hpp"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace stepprof::signature {

Vector column_means(const Matrix& points) {
    Vector means(points.front().size());
    for (const Vector& point : points) {
        std::transform(means.begin(), means.end(), point.begin(), means.begin(), std::plus{});
    }
    for (double& mean : means) {
        mean /= static_cast<double>(points.size());
    }
    return means;
}

Matrix centred(Matrix points) {
    const Vector means = column_means(points);
    for (Vector& point : points) {
        std::transform(point.begin(), point.end(), means.begin(), point.begin(), std::minus{});
    }
    return points;
}

Vector mean_squares(const Matrix& points) {
    Vector squares(points.front().size());
    for (const Vector& point : points) {
        for (std::size_t i = 0; i < point.size(); ++i) {
            squares[i] += point[i] * point[i] / static_cast<double>(points.size());
        }
    }
    return squares;
}

std::vector<Component> principal_components(const Matrix& deviations) {
    const Eigen::Index size = std::ssize(deviations.front());
    if (size == 0) {
        return {};
    }
    // The solver reads only the lower triangle.
    Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(size, size);
    for (const Vector& point : deviations) {
        const auto values = point.begin();
        for (Eigen::Index column = 0; column < size; ++column) {
            for (Eigen::Index row = column; row < size; ++row) {
                scatter(row, column) += values[row] * values[column];
            }
        }
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver{scatter};
    std::vector<Component> components;
    for (Eigen::Index i = size - 1; i >= 0; --i) {
        const double* first = solver.eigenvectors().data() + i * size;
        Vector axis{first, first + size};
        const auto [least, most] = std::minmax_element(axis.begin(), axis.end());
        if (-*least > *most) {
            std::transform(axis.begin(), axis.end(), axis.begin(), std::negate{});
        }
        const double variance = solver.eigenvalues()[i] / static_cast<double>(deviations.size());
        components.push_back({std::max(variance, 0.0), std::move(axis)});
    }
    return components;
}

Matrix projected(const Matrix& points, const std::vector<Component>& components) {
    Matrix result(points.size(), Vector(components.size()));
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (std::size_t j = 0; j < components.size(); ++j) {
            result[i][j] = dot(points[i], components[j].axis);
        }
    }
    return result;
}

Matrix sphered(const Matrix& points, const std::vector<Component>& components, double floor) {
    Matrix result = projected(points, components);
    for (Vector& point : result) {
        for (std::size_t j = 0; j < components.size(); ++j) {
            point[j] /= std::sqrt(components[j].variance + floor);
        }
    }
    return result;
}

} // namespace stepprof::signature
