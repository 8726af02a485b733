#include "analysis/signature/signature.hpp"

#include <algorithm>
#include <span>

namespace stepprof::signature {
namespace {

void add_each(std::span<double> sums, std::span<const double> more, double weight) {
    for (std::size_t i = 0; i < more.size(); ++i) {
        sums[i] += weight * more[i];
    }
}

} // namespace

void Signature::add(const Signature& other, double weight) {
    add_each(counts, other.counts, weight);
    instructions += weight * other.instructions;
    flops += weight * other.flops;
    elapsed += weight * other.elapsed;
    busy += weight * other.busy;
    region_calls.resize(std::max(region_calls.size(), other.region_calls.size()));
    region_times.resize(std::max(region_times.size(), other.region_times.size()));
    add_each(region_calls, other.region_calls, weight);
    add_each(region_times, other.region_times, weight);
}

Intrinsics Signature::intrinsics() const {
    Intrinsics values;
    std::copy(counts.begin(), counts.end(), values.begin());
    if (instructions > 0 && flops > 0) {
        values[kInstructionsPerFlop] = instructions / flops;
    }
    return values;
}

void add_ranks(RankSignatures& sums, const RankSignatures& more, double weight) {
    for (const auto& [rank, signature] : more) {
        sums[rank].add(signature, weight);
    }
}

Signature mean_over_ranks(const RankSignatures& ranks) {
    Signature mean;
    for (const auto& [rank, signature] : ranks) {
        mean.add(signature, 1 / static_cast<double>(ranks.size()));
    }
    return mean;
}

} // namespace stepprof::signature
