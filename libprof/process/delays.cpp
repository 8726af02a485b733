#include "libprof/process/delays.hpp"

#include <algorithm>

namespace stepprof::runtime {
namespace {

/// A sleep leaves the core to others, but overshoots, so the last stretch is spun.
Nanoseconds pass_time(Nanoseconds duration) noexcept {
    constexpr Nanoseconds spun = 100 * kMicrosecond;
    const Nanoseconds began = monotonic_now();
    for (;;) {
        const Nanoseconds passed = monotonic_now() - began;
        if (passed >= duration) {
            return passed;
        }
        if (duration - passed > spun) {
            nap(duration - passed - spun);
        }
    }
}

std::vector<Delay> delays_of_rank(std::vector<Delay> delays, Rank rank) {
    std::erase_if(delays, [rank](const Delay& delay) { return !delay.ranks.contains(rank); });
    return delays;
}

} // namespace

Delays::Delays(const std::vector<Delay>& all, Rank rank, Names& names)
    : wanted_{delays_of_rank(all, rank)}, bindings_(wanted_.size()) {
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
        bindings_[i].value =
            names.intern(EntryKind::Value, std::string{kDelayValuePrefix} + wanted_[i].region);
    }
}

void Delays::bind(std::size_t position, NameId region) noexcept {
    for (std::atomic<NameId>& slot : bindings_[position].regions) {
        if (NameId held = NameId::None;
            slot.compare_exchange_strong(held, region) || held == region) {
            return;
        }
    }
}

bool Delays::is_bound(std::size_t position) const noexcept {
    return bindings_[position].regions.front() != NameId::None;
}

[[gnu::noinline]] void Delays::serve(NameId region, Recorder& recorder) const noexcept {
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
        const auto& [value, regions] = bindings_[i];
        if (wanted_[i].duration > 0 && region != NameId::None &&
            std::find(regions.begin(), regions.end(), region) != regions.end()) {
            recorder.add_value(value,
                               static_cast<double>(pass_time(wanted_[i].duration)) / kSecond);
        }
    }
}

} // namespace stepprof::runtime
