#include "analysis/diagnosis/losses/transfers.hpp"

#include "utils/base/units.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// One rank's part in a Transfer.
struct Flow {
    std::map<SizeClass, analysis::Volume> sizes;
    Time time = 0;
    double sent = 0;
    std::pair<Nanoseconds, PathId> costliest{-1, model::kEmptyPath};
};

void add_exchange(Flow& flow, PathId call, const Exchange& exchange, bool has_messages,
                  double timer_cost) {
    Nanoseconds time = 0;
    for (const auto& [size, calls] : exchange.calls) {
        time += calls.time;
        flow.time += static_cast<Time>(calls.time) + static_cast<Time>(calls.count) * timer_cost;
        if (!has_messages) {
            flow.sizes[std::max(size, 0)] += {calls.count, calls.bytes};
            flow.sent += static_cast<double>(calls.count);
        }
    }
    for (const auto& [size, volume] : exchange.messages) {
        flow.sizes[size] += volume;
    }
    for (const auto& [peer, messages] : exchange.targets) {
        flow.sent += static_cast<double>(messages);
    }
    flow.costliest = std::max(flow.costliest, {time, call});
}

/// Without call paths a region is not known, and all calls of a kind are taken together.
PathId place_of(const Totals& totals, PathId call) {
    const PathId region = totals.region_of(call);
    return region != call ? region : model::kEmptyPath;
}

void measure(const Flow& flow, const Thresholds& thresholds, Transfer& transfer) {
    constexpr double most = 0.8;
    analysis::Volume small;
    analysis::Volume large;
    transfer.volume = {};
    for (const auto& [size, volume] : flow.sizes) {
        const double mean = ratio(volume.bytes, volume.messages);
        transfer.volume += volume;
        small += mean <= thresholds.small_message ? volume : analysis::Volume{};
        large += mean >= thresholds.large_message ? volume : analysis::Volume{};
    }
    const Time latency = static_cast<double>(transfer.volume.messages) * thresholds.latency;
    const Time moving = static_cast<double>(transfer.volume.bytes) / thresholds.bandwidth * kSecond;
    transfer.size = Transfer::Size::Ordinary;
    if (latency > moving && ratio(small.messages, transfer.volume.messages) >= most) {
        transfer.size = Transfer::Size::Small;
    } else if (latency <= moving && ratio(large.bytes, transfer.volume.bytes) >= most) {
        transfer.size = Transfer::Size::Large;
    }
    transfer.call = flow.costliest.second;
    transfer.time = flow.time;
    transfer.cost = std::min(flow.time, latency + moving);
}

} // namespace

std::vector<Transfer> transfers_of(const Totals& totals, const Thresholds& thresholds) {
    std::map<std::pair<PathId, bool>, std::map<Rank, Flow>> flows;
    const double timer_cost =
        totals.threads.empty() ? 0 : totals.threads.begin()->second.timer_cost;
    for (const auto& [key, exchange] : totals.exchanges) {
        const auto [call, rank] = key;
        const Category category = totals.paths[call].category;
        if (totals.role(call) == Role::Mpi && category != Category::MpiLocal) {
            add_exchange(flows[{place_of(totals, call), category == Category::MpiCollective}][rank],
                         call, exchange, category == Category::MpiPointToPoint, timer_cost);
        }
    }
    std::vector<Transfer> transfers;
    for (const auto& [place, ranks] : flows) {
        Transfer& worst = transfers.emplace_back();
        std::map<ThreadKey, double> senders;
        for (const auto& [rank, flow] : ranks) {
            Transfer own{.is_collective = place.second, .rank = rank};
            measure(flow, thresholds, own);
            worst = own.cost >= worst.cost ? own : worst;
            senders[{{rank, 0}, 0}] = flow.sent;
        }
        worst.region = place.first != model::kEmptyPath ? place.first : worst.call;
        // Where a region only receives, its ranks stand in for the senders.
        if (std::none_of(senders.begin(), senders.end(),
                         [](auto& one) { return one.second > 0; })) {
            senders[{{worst.rank, 0}, 0}] = 1;
        }
        worst.senders = std::move(senders);
    }
    return transfers;
}

} // namespace stepprof::diagnosis
