#include "analysis/query/trends.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::analysis {

void Trends::enter(const StepTimes& times) {
    if (times.index == latest_index_) {
        return;
    }
    const bool same_step = steps_ > 0 && times.step == latest_step_;
    latest_index_ = times.index;
    latest_step_ = times.step;
    if (same_step || ++steps_ <= kBins * steps_per_bin_) {
        return;
    }
    steps_per_bin_ *= 2;
    for (auto& [path, bins] : bins_) {
        std::vector<Nanoseconds> joined((bins.size() + 1) / 2);
        for (std::size_t bin = 0; bin < bins.size(); ++bin) {
            joined[bin / 2] += bins[bin];
        }
        bins = std::move(joined);
    }
}

void Trends::add_at(std::size_t position, const StepTimes& times) {
    const std::size_t bin = position / steps_per_bin_;
    for (const auto& [path, time] : times.spent) {
        std::vector<Nanoseconds>& bins = bins_[path];
        bins.resize(std::max(bins.size(), bin + 1));
        bins[bin] += time;
    }
}

void Trends::add(const StepTimes& times) {
    enter(times);
    add_at(steps_ - 1, times);
}

void Trends::add_in_any_order(const StepTimes& times) {
    const auto next = intervals_.lower_bound(times.index);
    if (next == intervals_.end()) {
        enter(times);
    }
    const std::size_t position = next == intervals_.end() ? steps_ - 1 : next->second.position;
    intervals_.try_emplace(next, times.index, Entered{times.step, position});
    add_at(position, times);
}

void Trends::renumber(const Renumbering& ids) {
    for (auto& [path, bins] : std::exchange(bins_, {})) {
        bins_[ids(path)] = std::move(bins);
    }
}

std::int64_t Trends::steps() const {
    if (intervals_.empty()) {
        return static_cast<std::int64_t>(steps_);
    }
    std::int64_t count = 0;
    std::optional<std::int64_t> latest;
    for (const auto& [index, entered] : intervals_) {
        count += std::exchange(latest, entered.step) != entered.step ? 1 : 0;
    }
    return count;
}

std::map<model::PathId, std::vector<double>> Trends::means() const {
    std::map<model::PathId, std::vector<double>> result;
    for (const auto& [path, sums] : bins_) {
        std::vector<double>& means = result.try_emplace(result.end(), path, bins())->second;
        for (std::size_t bin = 0; bin < sums.size(); ++bin) {
            const std::size_t steps = std::min(steps_per_bin_, steps_ - bin * steps_per_bin_);
            means[bin] = static_cast<double>(sums[bin]) / static_cast<double>(steps);
        }
    }
    return result;
}

} // namespace stepprof::analysis
