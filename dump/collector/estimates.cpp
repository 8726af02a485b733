#include "dump/collector/estimates.hpp"

#include "utils/base/estimate.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

using Claims = std::vector<model::Estimate*>;
using ThreadPath = std::pair<std::int32_t, model::PathId>;

/// The exclusive times of a slice whose samples are in order.
class Purses {
public:
    explicit Purses(Slice& slice) : slice_{slice} {}

    /// Valid until the next call.
    Nanoseconds& of(const model::ThreadKey& key, model::PathId path) {
        std::vector<model::Sample>& samples = slice_.samples;
        auto sample =
            std::partition_point(samples.begin(), samples.end(), [&](const model::Sample& other) {
                return ThreadPath{other.key.thread, other.path} < ThreadPath{key.thread, path};
            });
        if (sample == samples.end() || sample->key != key || sample->path != path) {
            sample = samples.insert(sample,
                                    {.key = key,
                                     .path = path,
                                     .counts = std::vector<std::int64_t>(slice_.counters.size())});
        }
        return sample->exclusive;
    }

private:
    Slice& slice_;
};

/// A probe takes longer than a call that is only counted, and sees part of that itself.
Nanoseconds likely_time(const model::Estimate& estimate, double probe_bias) {
    const auto untimed =
        static_cast<double>(std::max<std::int64_t>(0, estimate.calls - estimate.probes));
    const Nanoseconds time =
        estimated_time(estimate.calls, estimate.weight, estimate.weighted_time);
    return time > 0 ? nearest_time(static_cast<double>(time) - untimed * probe_bias) : 0;
}

/// Takes what the claims exceed `available` by off them, in proportion to `share_of(claim)`.
void trim(const Claims& claims, Nanoseconds available, const auto& share_of) {
    double excess = -static_cast<double>(available);
    double shares = 0;
    for (const model::Estimate* claim : claims) {
        excess += static_cast<double>(claim->moved);
        shares += share_of(*claim);
    }
    if (excess > 0 && shares > 0) {
        for (model::Estimate* claim : claims) {
            claim->moved -=
                std::min(claim->moved, nearest_time(excess * share_of(*claim) / shares));
        }
    }
}

} // namespace

void apply_estimates(Slice& slice) {
    std::map<ThreadPath, Claims> by_payer; // A payer comes before those that it pays.
    for (model::Estimate& estimate : slice.estimates) {
        estimate.moved = likely_time(estimate, slice.process.probe_bias);
        by_payer[{estimate.key.thread, estimate.payer}].push_back(&estimate);
    }
    Purses purses{slice};
    for (const auto& [payer, claims] : by_payer) {
        const model::ThreadKey key = claims.front()->key;
        Nanoseconds left = purses.of(key, payer.second);
        // One probe that has lost its core can inflate an estimate, and must not crowd out the
        // others.
        trim(claims, left, [](const model::Estimate& claim) { return claim.variance; });
        trim(claims, left,
             [](const model::Estimate& claim) { return static_cast<double>(claim.moved); });
        for (model::Estimate* claim : claims) {
            claim->moved = std::min(claim->moved, left);
            left -= claim->moved;
            purses.of(key, claim->path) += claim->moved;
        }
        purses.of(key, payer.second) = left;
    }
}

void undo_estimates(Slice& slice) {
    Purses purses{slice};
    for (model::Estimate& estimate : slice.estimates) {
        purses.of(estimate.key, estimate.path) -= estimate.moved;
        purses.of(estimate.key, estimate.payer) += std::exchange(estimate.moved, 0);
    }
}

} // namespace stepprof::collector
