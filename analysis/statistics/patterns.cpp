#include "analysis/statistics/patterns.hpp"

#include "analysis/statistics/spikes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace stepprof::analysis {

std::string_view word_for(Pattern::Kind kind) {
    constexpr std::array<std::string_view, 3> words{"shift", "trend", "periodic"};
    return words[static_cast<std::size_t>(kind)];
}

Patterns find_patterns(std::vector<double> series, double least_change) {
    using Kind = Pattern::Kind;
    Patterns result;
    for (const PeriodicSpike& spike : remove_periodic_spikes(series, least_change)) {
        const std::size_t last =
            spike.first + (series.size() - 1 - spike.first) / spike.period * spike.period;
        result.found.push_back({Kind::Periodic, spike.first, last, spike.period, spike.usual,
                                spike.peak,
                                (spike.peak - spike.usual) * static_cast<double>(spike.count)});
    }
    remove_outliers(series);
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
        const double start = piece.at(piece.begin);
        if (previous != nullptr) {
            const double before = previous->at(piece.begin);
            // Where a slope begins or ends, the two lines need not quite meet.
            const double slope = std::max(std::abs(previous->slope), std::abs(piece.slope));
            const double gap = slope > 0 ? 1.5 * noise + 3 * slope : 0;
            if (is_large(before, start) && std::abs(start - before) > gap) {
                result.found.push_back(
                    {Kind::Shift, piece.begin, last, 0, before, start, (start - before) * length});
            }
        }
        previous = &piece;
        // A curve comes as several lines, and is one trend.
        Pattern* trend = result.found.empty() ? nullptr : &result.found.back();
        if (trend != nullptr && trend->kind == Kind::Trend && trend->last + 1 == piece.begin &&
            (trend->after - trend->before) * piece.slope > 0) {
            trend->last = last;
            trend->after = piece.at(last);
            trend->added += (piece.middle - trend->before) * length;
        } else if (piece.slope != 0) {
            result.found.push_back({Kind::Trend, piece.begin, last, 0, start, piece.at(last),
                                    (piece.middle - start) * length});
        }
    }
    std::erase_if(result.found,
                  [&](const Pattern& pattern) { return !is_large(pattern.before, pattern.after); });
    return result;
}

} // namespace stepprof::analysis
