#include "analysis/signature/pursuit.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::signature {
namespace {

/// Turns the direction toward the line between the groups' means, which never lowers the index.
Split climb(const Matrix& points, const Members& members, Vector start) {
    constexpr int most_turns = 8;
    constexpr double least_gain = 1.001;
    Split best = split_along(points, members, std::move(start));
    for (int turn = 0; turn < most_turns && best.between > 0; ++turn) {
        Vector line = column_means(rows_at(points, best.high));
        const Vector low = column_means(rows_at(points, best.low));
        std::transform(line.begin(), line.end(), low.begin(), line.begin(), std::minus{});
        Split next = split_along(points, members, std::move(line));
        if (next.between < least_gain * best.between) {
            break;
        }
        best = std::move(next);
    }
    return best;
}

} // namespace

Members first_positions(std::size_t count) {
    Members positions(count);
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
}

Matrix rows_at(const Matrix& points, const Members& members) {
    Matrix rows;
    rows.reserve(members.size());
    for (const std::size_t member : members) {
        rows.push_back(points[member]);
    }
    return rows;
}

Split split_along(const Matrix& points, const Members& members, Vector direction) {
    constexpr double rounding = 1e-9;
    Split split;
    const double length = std::sqrt(dot(direction, direction));
    if (length < rounding) {
        return split;
    }
    for (double& entry : direction) {
        entry /= length;
    }
    std::vector<std::pair<double, std::size_t>> line;
    double total = 0;
    for (const std::size_t member : members) {
        total += line.emplace_back(dot(points[member], direction), member).first;
    }
    std::sort(line.begin(), line.end());

    std::size_t cut = 0;
    double below = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
        below += line[i - 1].first;
        const auto low = static_cast<double>(i);
        const auto high = static_cast<double>(line.size() - i);
        const double gap = (total - below) / high - below / low;
        const double between = gap * gap * low * high / (low + high);
        if (between > split.between && line[i].first - line[i - 1].first > rounding) {
            split.between = between;
            cut = i;
        }
    }
    for (std::size_t i = 0; i < line.size() && cut > 0; ++i) {
        (i < cut ? split.low : split.high).push_back(line[i].second);
    }
    std::sort(split.low.begin(), split.low.end());
    std::sort(split.high.begin(), split.high.end());
    split.direction = std::move(direction);
    return split;
}

Split pursue(const Matrix& points, const Members& members) {
    // It starts toward the farthest point, which finds a lone one, and along each axis.
    const Matrix deviations = centred(rows_at(points, members));
    const Vector& farthest = *std::max_element(deviations.begin(), deviations.end(),
                                               [](const Vector& left, const Vector& right) {
                                                   return dot(left, left) < dot(right, right);
                                               });
    Split best = climb(points, members, farthest);
    for (std::size_t i = 0; i < farthest.size() && best.between > 0; ++i) {
        Vector axis(farthest.size());
        axis[i] = 1;
        if (Split split = climb(points, members, axis); split.between > best.between) {
            best = std::move(split);
        }
    }
    return best;
}

} // namespace stepprof::signature
