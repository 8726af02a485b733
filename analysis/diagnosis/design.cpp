#include "analysis/diagnosis/design.hpp"

#include <bit>
#include <cmath>

namespace stepprof::diagnosis {
namespace {

/// A column of Sylvester's Hadamard matrix. Column 0 is the mean, and those past the factors' show
/// the noise.
bool is_high(std::size_t trial, std::size_t column) {
    return std::popcount(trial & column) % 2 != 0;
}

/// The mean of the high trials less that of the low ones.
template <class Figure>
double effect_of(std::size_t column, const std::vector<Results::Trial>& trials, Figure figure) {
    double difference = 0;
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        difference += (is_high(trial, column) ? 1 : -1) * figure(trials[trial]);
    }
    return 2 * difference / static_cast<double>(trials.size());
}

void add_ranges(const Factor& factor, Nanoseconds per_call, std::vector<Delay>& delays) {
    const std::size_t first = delays.size();
    for (const Rank rank : factor.ranks) {
        if (delays.size() > first && delays.back().ranks.last + 1 == rank) {
            delays.back().ranks.last = rank;
        } else if (delays.size() - first < kMaxDelays / kMostFactors) {
            delays.push_back({factor.region, per_call, {rank, rank}});
        }
    }
}

} // namespace

std::vector<std::vector<Delay>> trials_for(const std::vector<Factor>& factors) {
    std::vector<std::vector<Delay>> trials(std::bit_ceil(factors.size() + 2));
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        for (std::size_t i = 0; i < factors.size(); ++i) {
            add_ranges(factors[i], is_high(trial, i + 1) ? factors[i].per_call : 0, trials[trial]);
        }
    }
    return trials;
}

std::optional<Sensitivity> sensitivity_of(std::size_t factor, const std::vector<Factor>& factors,
                                          const std::vector<Results::Trial>& trials) {
    // One spare column may be near 0 by luck, and no two runs are alike to within less than this.
    constexpr double least_noise = 0.02;
    const auto elapsed = [](const Results::Trial& trial) {
        return static_cast<Time>(trial.elapsed);
    };
    const Time added = effect_of(factor + 1, trials, [&](const Results::Trial& trial) {
        const auto delayed = trial.delayed.find(factors[factor].region);
        return delayed != trial.delayed.end() ? delayed->second : 0;
    });
    if (trials.size() < factors.size() + 2 || added <= 0) {
        return std::nullopt;
    }
    double squares = 0;
    for (std::size_t column = factors.size() + 1; column < trials.size(); ++column) {
        squares += std::pow(effect_of(column, trials, elapsed), 2);
    }
    const Time noise = std::sqrt(squares / static_cast<double>(trials.size() - factors.size() - 1));
    return Sensitivity{effect_of(factor + 1, trials, elapsed) / added,
                       std::max(noise, least_noise * elapsed(trials.front())) / added};
}

} // namespace stepprof::diagnosis
