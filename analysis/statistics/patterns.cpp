#include "analysis/statistics/patterns.hpp"

#include "analysis/statistics/median.hpp"
#include "analysis/statistics/spikes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace stepprof::analysis {
namespace {

/// On the two sides of a cut, unless they meet there. A line through a curve overshoots at its
/// ends, so beside a slope only the steps near the cut count.
std::optional<std::pair<double, double>> levels_at_cut(std::span<const double> series,
                                                       const Segment& left, const Segment& right,
                                                       double noise) {
    const double slope = std::max(std::abs(left.slope), std::abs(right.slope));
    if (slope == 0) {
        return std::pair{left.middle, right.middle};
    }
    const std::size_t steps =
        std::min({kLeastSteps, left.end - left.begin, right.end - right.begin});
    const auto level = [&](std::size_t first) {
        const auto values = series.subspan(first, steps);
        return median({values.begin(), values.end()});
    };
    const std::pair levels{level(left.end - steps), level(right.begin)};
    const double explained = 2 * noise + static_cast<double>(steps + kShortestSegment) * slope;
    return std::abs(levels.second - levels.first) > explained ? std::optional{levels}
                                                              : std::nullopt;
}

} // namespace

std::string_view word_for(Pattern::Kind kind) {
    constexpr std::array<std::string_view, 3> words{"shift", "trend", "periodic"};
    return words[static_cast<std::size_t>(kind)];
}

Patterns find_patterns(std::vector<double> series, double least_change) {
    using Kind = Pattern::Kind;
    Patterns result;
    for (const PeriodicSpike& spike : remove_periodic_spikes(series, least_change)) {
        result.found.push_back({Kind::Periodic, spike.first, spike.last, spike.period, spike.usual,
                                spike.peak,
                                (spike.peak - spike.usual) * static_cast<double>(spike.count)});
    }
    const std::vector<double> with_outliers = series;
    remove_outliers(series);
    const double twentieth = std::accumulate(series.begin(), series.end(), 0.0) / 20;
    for (std::size_t i = 0; i < series.size(); ++i) {
        if (with_outliers[i] - series[i] > std::abs(twentieth)) {
            result.outliers.push_back(i);
        }
    }
    result.fit = segment(series);

    const double noise = noise_of(series);
    const auto is_large = [least_change](double before, double after) {
        return std::abs(after - before) >
               least_change * std::min(std::abs(before), std::abs(after));
    };
    const Segment* previous = nullptr;
    for (const Segment& piece : result.fit) {
        const std::size_t last = piece.end - 1;
        const auto length = static_cast<double>(piece.end - piece.begin);
        const auto rest = static_cast<double>(series.size() - piece.end);
        const double start = piece.at(piece.begin);
        const double slope_adds = (piece.middle - start) * length + (piece.at(last) - start) * rest;
        if (previous != nullptr) {
            if (const auto levels = levels_at_cut(series, *previous, piece, noise)) {
                const auto [before, after] = *levels;
                if (is_large(before, after)) {
                    result.found.push_back({Kind::Shift, piece.begin, last, 0, before, after,
                                            (after - before) * (length + rest)});
                }
            }
        }
        previous = &piece;
        // A curve comes as several lines, and is one trend.
        Pattern* trend = result.found.empty() ? nullptr : &result.found.back();
        if (trend != nullptr && trend->kind == Kind::Trend && trend->last + 1 == piece.begin &&
            (trend->after - trend->before) * piece.slope > 0) {
            trend->last = last;
            trend->added += (start - trend->after) * (length + rest) + slope_adds;
            trend->after = piece.at(last);
        } else if (piece.slope != 0) {
            result.found.push_back(
                {Kind::Trend, piece.begin, last, 0, start, piece.at(last), slope_adds});
        }
    }
    std::erase_if(result.found,
                  [&](const Pattern& pattern) { return !is_large(pattern.before, pattern.after); });
    return result;
}

} // namespace stepprof::analysis
