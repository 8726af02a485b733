#include "analysis/statistics/spikes.hpp"

#include "analysis/statistics/median.hpp"
#include "analysis/statistics/segments.hpp"

#include <limits>
#include <map>
#include <set>

namespace stepprof::analysis {
namespace {

constexpr double kSpikeOverNoise = 3;

/// The higher of a value's neighbours.
double beside(std::span<const double> series, std::size_t i) {
    return std::max(series[i > 0 ? i - 1 : i + 1], series[i + 1 < series.size() ? i + 1 : i - 1]);
}

/// Those that are more than `least` above their neighbours.
std::vector<std::size_t> spikes_in(std::span<const double> series, double least,
                                   double least_change) {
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
            // Spikes may begin late or end early, and some may be lost in the noise.
            const std::size_t all_slots = (length - offset + period - 1) / period;
            const std::size_t slots = (hits.back() - hits.front()) / period + 1;
            const bool throughout = 3 * hits.size() >= 2 * all_slots;
            if (hits.size() < least_hits + (throughout ? 0 : 1) || 3 * hits.size() < 2 * slots) {
                continue;
            }
            const double density = static_cast<double>(spikes.size() - hits.size() + 1) /
                                   static_cast<double>(length - hits.size() + 1);
            // About as many periods and offsets as the square of this one have had their chance,
            // and each of them from every place.
            const double chance =
                log_chance(hits.size(), throughout ? all_slots : slots, density) +
                2 * std::log(static_cast<double>(period * (throughout ? 1 : all_slots)));
            if (chance < least_chance) {
                least_chance = chance;
                best = {period, std::move(hits)};
            }
        }
    }
    return best;
}

/// Tall spikes are tried by themselves first, since among many low ones they could be chance.
std::pair<std::size_t, std::vector<std::size_t>> find_period(std::span<const double> series,
                                                             double noise, double least_change) {
    for (const double times_the_noise :
         {10 * kSpikeOverNoise, 3 * kSpikeOverNoise, kSpikeOverNoise}) {
        auto found =
            best_period(spikes_in(series, times_the_noise * noise, least_change), series.size());
        if (found.first > 0) {
            return found;
        }
    }
    return {};
}

/// Without the hits that are far too low to be of the same cause, and cut where the height changes.
std::vector<PeriodicSpike> describe_spikes(std::span<const double> series, std::size_t period,
                                           std::vector<std::size_t> hits) {
    constexpr double far_lower = 8;
    constexpr double other_height = 1.25;
    const auto medians = [series](std::span<const std::size_t> some) {
        std::vector<double> usual;
        std::vector<double> peaks;
        for (const std::size_t hit : some) {
            usual.push_back(beside(series, hit));
            peaks.push_back(series[hit]);
        }
        return std::pair{median(usual), median(peaks)};
    };
    const auto height = [series](std::size_t hit) { return series[hit] - beside(series, hit); };
    const auto typical = medians(hits);
    std::erase_if(hits, [&](std::size_t hit) {
        return far_lower * height(hit) < typical.second - typical.first;
    });
    if (hits.size() < kShortestSegment) {
        return {};
    }
    std::vector<double> heights(hits.size());
    std::transform(hits.begin(), hits.end(), heights.begin(), height);
    remove_outliers(heights);

    std::vector<PeriodicSpike> found;
    std::size_t begin = 0;
    const std::vector<Segment> pieces = segment(heights);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const auto [low, high] =
            std::minmax(pieces[i].middle, pieces[std::min(i + 1, pieces.size() - 1)].middle);
        if (i + 1 == pieces.size() || high > other_height * low) {
            const auto some = std::span{hits}.subspan(begin, pieces[i].end - begin);
            const auto [usual, peak] = medians(some);
            found.push_back({some.front(), some.back(), period, some.size(), usual, peak});
            begin = pieces[i].end;
        }
    }
    return found;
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
    for (std::size_t round = 0; round < most_periods; ++round) {
        const double noise = noise_of(series);
        const auto [period, found_hits] = find_period(series, noise, least_change);
        if (found_hits.empty()) {
            break;
        }
        // Lower spikes than those by which the period was found belong to it too.
        std::vector<std::size_t> hits = spikes_in(series, kSpikeOverNoise * noise, least_change);
        std::erase_if(hits, [every = period, one = found_hits.front()](std::size_t hit) {
            return hit % every != one % every;
        });
        const std::vector<PeriodicSpike> more = describe_spikes(series, period, hits);
        found.insert(found.end(), more.begin(), more.end());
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
