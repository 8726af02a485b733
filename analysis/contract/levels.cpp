#include "analysis/contract/levels.hpp"

#include "analysis/statistics/median.hpp"

#include <numbers>

namespace stepprof::contract {
namespace {

struct LevelSearch {
    std::span<const double> series;
    std::size_t shortest = 1;
    double least_change = 0;
    double noise = 0;

    [[nodiscard]] double level(std::size_t begin, std::size_t end) const {
        const auto part = series.subspan(begin, end - begin);
        return analysis::median({part.begin(), part.end()});
    }

    /// Where the means on the two sides differ most, in standard errors, or `begin` if nowhere.
    [[nodiscard]] std::size_t sharpest(std::size_t begin, std::size_t end) const {
        constexpr double significant = 4;
        const auto part = series.subspan(begin, end - begin);
        const double total = std::accumulate(part.begin(), part.end(), 0.0);
        std::size_t best = begin;
        double most = significant * noise;
        double sum = 0;
        for (std::size_t count = 1; count + shortest <= part.size(); ++count) {
            sum += part[count - 1];
            const auto left = static_cast<double>(count);
            const auto right = static_cast<double>(part.size() - count);
            const double gap = std::abs(sum / left - (total - sum) / right);
            const double score = gap * std::sqrt(left * right / (left + right));
            if (count >= shortest && gap > least_change && score > most) {
                most = score;
                best = begin + count;
            }
        }
        return best;
    }

    /// A spike moves a mean, so the medians have to agree.
    void add_edges(std::size_t begin, std::size_t end, std::vector<std::size_t>& edges) const {
        const std::size_t edge = sharpest(begin, end);
        if (edge == begin || std::abs(level(begin, edge) - level(edge, end)) <= least_change) {
            return edges.push_back(end);
        }
        add_edges(begin, edge, edges);
        add_edges(edge, end, edges);
    }
};

/// The two-sided 95% point of Student's t, by Fisher's series. From 4 degrees on it is within 0.1%.
double student_95(double degrees) {
    return 1.96 + (2.3723 + (2.8225 + (2.5558 + 1.5895 / degrees) / degrees) / degrees) / degrees;
}

} // namespace

double robust_deviation(std::vector<double> deviations) {
    constexpr double normal_scale = 1.4826;
    for (double& deviation : deviations) {
        deviation = std::abs(deviation);
    }
    return deviations.empty() ? 0 : normal_scale * analysis::median(std::move(deviations));
}

std::vector<std::size_t> level_edges(std::span<const double> series, std::size_t shortest,
                                     double least_change) {
    std::vector<double> jumps;
    for (std::size_t i = 1; i < series.size(); ++i) {
        jumps.push_back((series[i] - series[i - 1]) / std::numbers::sqrt2);
    }
    std::vector<std::size_t> edges{0};
    LevelSearch{series, shortest, least_change, robust_deviation(std::move(jumps))}.add_edges(
        0, series.size(), edges);
    return edges;
}

double shrunk(double median, double noise, std::size_t count) {
    const double twice_its_variance = std::numbers::pi * noise * noise / static_cast<double>(count);
    return median * median > twice_its_variance ? median - twice_its_variance / median : 0;
}

double prediction_margin(std::span<const double> deviations, double usual, std::size_t runs) {
    constexpr double weight_of_usual = 8; // As if it came from so many values.
    // One slow spell in the runs must not widen the contract until it takes anything.
    const double most =
        3 * std::max(usual, robust_deviation({deviations.begin(), deviations.end()}));
    double squares = weight_of_usual * usual * usual;
    for (const double deviation : deviations) {
        squares += std::min(deviation * deviation, most * most);
    }
    const double degrees = weight_of_usual + static_cast<double>(deviations.size()) - 1;
    // The intervals of one run are slow or fast together, so the centre is as sure as the runs are
    // many.
    return student_95(degrees) * std::sqrt(squares / degrees * (1 + 1 / static_cast<double>(runs)));
}

} // namespace stepprof::contract
