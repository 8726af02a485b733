#include "analysis/statistics/rank_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace stepprof::analysis {
namespace {

constexpr std::size_t kMostForExactTest = 60;

/// The chance of each sum of `chosen` of the scores, drawn at random.
std::vector<double> sum_distribution(const std::vector<std::size_t>& scores, std::size_t chosen) {
    const std::size_t total = std::accumulate(scores.begin(), scores.end(), std::size_t{0});
    std::vector ways(chosen + 1, std::vector<double>(total + 1));
    ways[0][0] = 1;
    for (const std::size_t score : scores) {
        for (std::size_t count = chosen; count > 0; --count) {
            for (std::size_t sum = score; sum <= total; ++sum) {
                ways[count][sum] += ways[count - 1][sum - score];
            }
        }
    }
    const double all = std::accumulate(ways[chosen].begin(), ways[chosen].end(), 0.0);
    for (double& chance : ways[chosen]) {
        chance /= all;
    }
    return std::move(ways[chosen]);
}

double normal_below(double z) {
    return std::erfc(-z / std::numbers::sqrt2) / 2;
}

/// Twice the rank of each value, from 0, so that the shared rank of a tie is whole too.
std::vector<std::size_t> doubled_ranks(const std::vector<double>& values) {
    std::vector<double> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    std::vector<std::size_t> ranks;
    ranks.reserve(values.size());
    for (const double value : values) {
        const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
        ranks.push_back(
            static_cast<std::size_t>((first - sorted.begin()) + (end - sorted.begin()) - 1));
    }
    return ranks;
}

/// The chance that `chosen` of the ranks add up to something at least as far from the middle as
/// `observed`.
double tied_p_value(const std::vector<std::size_t>& ranks, std::size_t chosen,
                    std::size_t observed) {
    const auto all = static_cast<double>(ranks.size());
    const auto some = static_cast<double>(chosen);
    const auto distance = [middle = some * (all - 1)](std::size_t sum) {
        return std::abs(static_cast<double>(sum) - middle);
    };
    if (ranks.size() <= kMostForExactTest) {
        const std::vector<double> chances = sum_distribution(ranks, chosen);
        double p = 0;
        for (std::size_t sum = 0; sum < chances.size(); ++sum) {
            p += distance(sum) >= distance(observed) ? chances[sum] : 0;
        }
        return p;
    }
    double squares = 0;
    for (const std::size_t rank : ranks) {
        squares += std::pow(static_cast<double>(rank) - (all - 1), 2);
    }
    const double spread = std::sqrt(squares * some * (all - some) / (all * (all - 1)));
    return spread > 0 ? 2 * normal_below((1 - distance(observed)) / spread) : 1;
}

} // namespace

RankTest::RankTest(std::size_t before, std::size_t after) : at_most_(before * after + 1) {
    if (before + after <= kMostForExactTest) {
        std::vector<std::size_t> ranks(before + after);
        std::iota(ranks.begin(), ranks.end(), std::size_t{0});
        const std::vector<double> chances = sum_distribution(ranks, before);
        const auto least = chances.begin() + static_cast<std::ptrdiff_t>(before * (before - 1) / 2);
        std::partial_sum(least, least + std::ssize(at_most_), at_most_.begin());
        return;
    }
    const auto pairs = static_cast<double>(before * after);
    const double spread = std::sqrt(pairs * static_cast<double>(before + after + 1) / 12);
    for (std::size_t count = 0; count < at_most_.size(); ++count) {
        at_most_[count] = normal_below((static_cast<double>(count) + 0.5 - pairs / 2) / spread);
    }
}

double RankTest::p_value(std::span<const double> before, std::span<const double> after) const {
    std::vector<double> values{before.begin(), before.end()};
    values.insert(values.end(), after.begin(), after.end());
    std::vector<std::size_t> ranks = doubled_ranks(values);
    const std::size_t sum =
        std::accumulate(ranks.begin(), ranks.begin() + std::ssize(before), std::size_t{0});
    std::sort(ranks.begin(), ranks.end());
    if (std::adjacent_find(ranks.begin(), ranks.end()) != ranks.end()) {
        return std::min(1.0, tied_p_value(ranks, before.size(), sum));
    }
    const std::size_t pairs = (sum - before.size() * (before.size() - 1)) / 2;
    return std::min(1.0, 2 * at_most_[std::min(pairs, at_most_.size() - 1 - pairs)]);
}

Ratio RankTest::ratio(std::span<const double> before, std::span<const double> after) const {
    std::vector<double> ratios;
    ratios.reserve(before.size() * after.size());
    for (const double from : before) {
        for (const double to : after) {
            ratios.push_back(
                to == from ? 1 : (from > 0 ? to / from : std::numeric_limits<double>::infinity()));
        }
    }
    std::sort(ratios.begin(), ratios.end());
    const double lower = ratios[(ratios.size() - 1) / 2];
    Ratio result{lower > 0 ? std::sqrt(lower * ratios[ratios.size() / 2]) : 0, std::nullopt};

    // The interval holds the ratios that the test would not reject. Ties only make it safer.
    const auto rejected = [this](double level) {
        return static_cast<std::size_t>(std::upper_bound(at_most_.begin(), at_most_.end(), level) -
                                        at_most_.begin());
    };
    if (const std::size_t each_end = rejected(kSignificance / 2); each_end > 0) {
        const std::size_t one_end = rejected(kSignificance);
        result.interval = {ratios[each_end - 1], ratios[ratios.size() - each_end],
                           ratios[one_end - 1], ratios[ratios.size() - one_end]};
    }
    return result;
}

std::vector<double> holm(const std::vector<double>& p_values) {
    std::vector<std::size_t> order(p_values.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
        return p_values[left] < p_values[right];
    });
    std::vector<double> adjusted(p_values.size());
    double highest = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        highest = std::max(highest, static_cast<double>(order.size() - i) * p_values[order[i]]);
        adjusted[order[i]] = std::min(1.0, highest);
    }
    return adjusted;
}

std::size_t repeats_to_reach(double p) {
    // The least p-value of n against n is 2 / C(2n, n).
    std::size_t repeats = 1;
    for (double orders = 2; 2 / orders > p; ++repeats) {
        orders *= static_cast<double>(4 * repeats + 2) / static_cast<double>(repeats + 1);
    }
    return repeats;
}

} // namespace stepprof::analysis
