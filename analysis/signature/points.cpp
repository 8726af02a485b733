#include "analysis/signature/points.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace stepprof::signature {
namespace {

/// A region has to differ by a fair part of this share of all regions' sum to set points apart.
constexpr double kRegionGrain = 0.02;
constexpr std::size_t kMostRegions = 32;

void add_column(Points& points, Metric metric, const Vector& column) {
    if (std::any_of(column.begin(), column.end(), [](double value) { return value > 0; })) {
        points.metrics.push_back(std::move(metric));
        for (std::size_t i = 0; i < column.size(); ++i) {
            points.rows[i].push_back(column[i]);
        }
    }
}

void add_regions(Points& points, const std::vector<Signature>& signatures, double steps,
                 const std::vector<std::string>& regions, Metric::Kind kind) {
    const auto member =
        kind == Metric::Kind::RegionCalls ? &Signature::region_calls : &Signature::region_times;
    Matrix columns(regions.size(), Vector(signatures.size()));
    double total = 0;
    for (std::size_t i = 0; i < signatures.size(); ++i) {
        const Vector& sums = signatures[i].*member;
        for (std::size_t region = 0; region < std::min(sums.size(), regions.size()); ++region) {
            columns[region][i] = sums[region] / steps;
            total += columns[region][i];
        }
    }
    const double grain = 1 / steps + kRegionGrain * total / static_cast<double>(signatures.size());
    std::vector<std::tuple<double, double, std::size_t>> order; // By range, and then by size.
    for (std::size_t region = 0; region < regions.size(); ++region) {
        const auto [low, high] =
            std::minmax_element(columns[region].begin(), columns[region].end());
        order.emplace_back(log_ratio(*low, *high, grain), -*high, region);
    }
    std::sort(order.begin(), order.end());
    order.resize(std::min(order.size(), kMostRegions));
    for (const auto& [range, size, region] : order) {
        add_column(points, {kind, regions[region], grain}, columns[region]);
    }
}

} // namespace

std::string Metric::name() const {
    if (kind == Kind::Intrinsic) {
        return subject;
    }
    if (kind == Kind::RegionCalls) {
        return "calls of " + subject;
    }
    return subject.empty() ? "time outside regions" : "time in " + subject;
}

Points points_of(const std::vector<Signature>& signatures, double steps,
                 const std::vector<std::string>& regions, bool with_times) {
    Points points{{}, Matrix(signatures.size())};
    for (std::size_t i = 0; i < kIntrinsics.size(); ++i) {
        const double divisor = i == kInstructionsPerFlop ? 1 : steps;
        Vector column;
        for (const Signature& signature : signatures) {
            column.push_back(signature.intrinsics()[i].value_or(0) / divisor);
        }
        const auto& [name, grain] = kIntrinsics[i];
        add_column(points, {Metric::Kind::Intrinsic, std::string{name}, grain / divisor}, column);
    }
    add_regions(points, signatures, steps, regions, Metric::Kind::RegionCalls);
    if (with_times) {
        add_regions(points, signatures, steps, regions, Metric::Kind::RegionTime);
    }
    return points;
}

double log_ratio(double value, double reference, double grain) {
    return std::log((value + grain) / (reference + grain));
}

Matrix standardised(const Points& points, double tolerance) {
    // Against the mean, a thousandth is as good as nothing.
    constexpr double negligible = 1e-3;
    const Vector means = column_means(points.rows);
    Matrix result = points.rows;
    for (Vector& point : result) {
        for (std::size_t i = 0; i < point.size(); ++i) {
            const double grain = std::max(points.metrics[i].grain, negligible * means[i]);
            point[i] = log_ratio(point[i], means[i], grain) / std::log1p(tolerance);
        }
    }
    return centred(std::move(result));
}

std::vector<std::size_t> varying_columns(const Matrix& deviations) {
    constexpr std::size_t most_columns = 48;
    constexpr double rounding = 1e-12;
    const Vector variances = mean_squares(deviations);
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < variances.size(); ++i) {
        if (variances[i] > rounding) {
            columns.push_back(i);
        }
    }
    std::stable_sort(columns.begin(), columns.end(), [&](std::size_t left, std::size_t right) {
        return variances[left] > variances[right];
    });
    columns.resize(std::min(columns.size(), most_columns));
    return columns;
}

std::vector<Component> leading(std::vector<Component> components, std::size_t points) {
    constexpr std::size_t most = 8;
    const double least = 1 / (4 * static_cast<double>(points)); // One point, off by 1/2.
    std::erase_if(components, [&](const Component& each) { return each.variance < least; });
    components.resize(std::min(components.size(), most));
    return components;
}

Matrix columns_at(const Matrix& points, const std::vector<std::size_t>& columns) {
    Matrix result(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (const std::size_t column : columns) {
            result[i].push_back(points[i][column]);
        }
    }
    return result;
}

} // namespace stepprof::signature
