#include "analysis/query/trends.hpp"

#include <algorithm>

namespace stepprof::analysis {

void Trends::enter(const model::Process& process) {
    if (process.index == latest_index_) {
        return;
    }
    const bool same_step = steps_ > 0 && process.step == latest_step_;
    latest_index_ = process.index;
    latest_step_ = process.step;
    if (same_step || ++steps_ <= kBins * steps_per_bin_) {
        return;
    }
    steps_per_bin_ *= 2;
    for (auto& [path, bins] : bins_) {
        std::vector<Nanoseconds> joined(kBins);
        for (std::size_t bin = 0; bin < kBins; ++bin) {
            joined[bin / 2] += bins[bin];
        }
        bins = std::move(joined);
    }
}

void Trends::add(model::PathId path, Nanoseconds time) {
    bins_.try_emplace(path, kBins).first->second[(steps_ - 1) / steps_per_bin_] += time;
}

std::vector<double> Trends::means(model::PathId path) const {
    std::vector<double> result;
    const auto bins = bins_.find(path);
    for (std::size_t first = 0; first < steps_; first += steps_per_bin_) {
        const Nanoseconds sum = bins == bins_.end() ? 0 : bins->second[first / steps_per_bin_];
        const std::size_t steps = std::min(steps_per_bin_, steps_ - first);
        result.push_back(static_cast<double>(sum) / static_cast<double>(steps));
    }
    return result;
}

} // namespace stepprof::analysis
