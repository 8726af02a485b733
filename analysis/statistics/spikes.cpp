#include "analysis/statistics/spikes.hpp"

#include "analysis/statistics/median.hpp"

#include <limits>
#include <map>
#include <set>

namespace stepprof::analysis {
namespace {

/// The higher of a value's neighbours.
double beside(std::span<const double> series, std::size_t i) {
    return std::max(series[i > 0 ? i - 1 : i + 1], series[i + 1 < series.size() ? i + 1 : i - 1]);
}

std::vector<std::size_t> spikes_in(std::span<const double> series, double least_change) {
    constexpr double times_the_noise = 3;
    const double least = times_the_noise * noise_of(series);
    std::vector<std::size_t> spikes;
    for (std::size_t i = 0; i < series.size(); ++i) {
        const double usual = beside(series, i);
        if (series[i] - usual > std::max(least, least_change * std::abs(usual))) {
            spikes.push_back(i);
        }
    }
    return spikes;
}

/// The logarithm of a bound on the chance that `hits` of `slots` steps are spikes by accident.
double log_chance(std::size_t hits, std::size_t slots, double density) {
    double chance = static_cast<double>(hits) * std::log(density);
    for (std::size_t miss = 1; miss <= slots - hits; ++miss) {
        chance += std::log(static_cast<double>(hits + miss) / static_cast<double>(miss));
    }
    return chance;
}

/// The spikes of the period that is hardest to put down to chance, if any is hard enough.
std::pair<std::size_t, std::vector<std::size_t>> best_period(const std::vector<std::size_t>& spikes,
                                                             std::size_t length) {
    constexpr std::size_t least_hits = 3;
    constexpr std::size_t spikes_between = 3; // Of other causes, that may hide a period.
    constexpr double accepted_chance = 0.02;
    std::set<std::size_t> periods;
    for (std::size_t i = 0; i < spikes.size(); ++i) {
        for (std::size_t j = i + 1; j < std::min(spikes.size(), i + 2 + spikes_between); ++j) {
            periods.insert(spikes[j] - spikes[i]);
        }
    }
    std::pair<std::size_t, std::vector<std::size_t>> best;
    double least_chance = std::log(accepted_chance);
    for (const std::size_t period : periods) {
        std::map<std::size_t, std::vector<std::size_t>> by_offset;
        for (const std::size_t spike : spikes) {
            by_offset[spike % period].push_back(spike);
        }
        for (auto& [offset, hits] : by_offset) {
            const std::size_t slots = (length - offset + period - 1) / period;
            // A period may skip step 0, and may lose some of its spikes in the noise.
            if (hits.size() < least_hits || 3 * hits.size() < 2 * slots) {
                continue;
            }
            const double density = static_cast<double>(spikes.size() - hits.size() + 1) /
                                   static_cast<double>(length - hits.size() + 1);
            // About as many periods and offsets as the square of this one have had their chance.
            const double chance =
                log_chance(hits.size(), slots, density) + 2 * std::log(static_cast<double>(period));
            if (chance < least_chance) {
                least_chance = chance;
                best = {period, std::move(hits)};
            }
        }
    }
    return best;
}

} // namespace

double noise_of(std::span<const double> series) {
    constexpr double median_difference = 0.9539; // Of two standard normal values.
    // With a spike at every second or third step, most neighbours differ by a spike.
    double least = std::numeric_limits<double>::max();
    for (std::size_t lag = 1; lag <= 4 && lag < series.size(); ++lag) {
        std::vector<double> differences;
        for (std::size_t i = lag; i < series.size(); ++i) {
            differences.push_back(std::abs(series[i] - series[i - lag]));
        }
        least = std::min(least, median(std::move(differences)));
    }
    return least / median_difference;
}

std::vector<PeriodicSpike> remove_periodic_spikes(std::vector<double>& series,
                                                  double least_change) {
    constexpr std::size_t most_periods = 3;
    std::vector<PeriodicSpike> found;
    while (found.size() < most_periods) {
        const auto [period, hits] = best_period(spikes_in(series, least_change), series.size());
        if (hits.empty()) {
            break;
        }
        std::vector<double> usual;
        std::vector<double> peaks;
        for (const std::size_t hit : hits) {
            usual.push_back(beside(series, hit));
            peaks.push_back(series[hit]);
        }
        found.push_back({hits.front(), period, hits.size(), median(usual), median(peaks)});
        for (std::size_t i = hits.front() % period; i < series.size(); i += period) {
            series[i] = std::min(series[i], beside(series, i));
        }
    }
    return found;
}

void remove_outliers(std::vector<double>& series) {
    constexpr std::size_t window = 5;
    constexpr double times_the_noise = 4;
    if (series.size() < window) {
        return;
    }
    const std::vector<double> raw = series;
    const double limit = times_the_noise * noise_of(raw);
    for (std::size_t i = 0; i < raw.size(); ++i) {
        const std::size_t first =
            std::clamp(i, window / 2, raw.size() - 1 - window / 2) - window / 2;
        const auto near = std::span{raw}.subspan(first, window);
        const double usual = median({near.begin(), near.end()});
        series[i] = std::abs(raw[i] - usual) > limit ? usual : raw[i];
    }
}

} // namespace stepprof::analysis
