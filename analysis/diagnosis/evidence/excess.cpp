#include "analysis/diagnosis/evidence/excess.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// Members that are nearly as far above the mean as the busiest would hold up the rest in its
/// place.
void share_blame(const Crew& crew, const Loads& loads, PathId path, Time above, Excess& excess) {
    constexpr double nearly = 0.75;
    std::vector<ThreadKey> culprits;
    for (std::size_t member = 0; member < crew.members.size(); ++member) {
        if (at_path(loads.work[member], path) - excess.mean >= nearly * above) {
            culprits.push_back(crew.members[member]);
        }
    }
    for (const ThreadKey& culprit : culprits) {
        excess.blame[culprit] = excess.loss / static_cast<double>(culprits.size());
    }
}

} // namespace

void Excess::add(const Excess& other) {
    most += other.most;
    mean += other.mean;
    loss += other.loss;
    latent += other.latent;
    for (const auto& [member, time] : other.blame) {
        blame[member] += time;
    }
}

Excesses weigh(const Crew& crew, const Loads& loads) {
    const std::vector<Time>& busiest = loads.work[loads.busiest()];
    Excesses excesses;
    Time net = 0;
    Time gross = 0;
    for (PathId path = 0; path < std::ssize(busiest); ++path) {
        if (const Time mean = loads.mean_in(path); mean > 0) {
            excesses[path] = {.most = loads.most_in(path), .mean = mean, .blame = {}};
            net += at_path(busiest, path) - mean;
            gross += std::max(0.0, at_path(busiest, path) - mean);
        }
    }
    for (auto& [path, excess] : excesses) {
        if (const Time above = at_path(busiest, path) - excess.mean; above > 0 && net > 0) {
            excess.loss = above * net / gross;
            share_blame(crew, loads, path, above, excess);
        }
        excess.latent = std::max(0.0, excess.most - excess.mean - excess.loss);
    }
    return excesses;
}

Time loss_of(const Excesses& excesses) {
    Time loss = 0;
    for (const auto& [path, excess] : excesses) {
        loss += excess.loss;
    }
    return loss;
}

} // namespace stepprof::diagnosis
