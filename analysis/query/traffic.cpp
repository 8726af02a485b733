#include "analysis/query/traffic.hpp"

#include "analysis/query/profile.hpp"

#include <algorithm>
#include <set>

namespace stepprof::analysis {

void TrafficBuilder::add(const model::Snapshot& snapshot) {
    require_whole_pools(snapshot, selection_, Reduction::Classes);
    traffic_.reduced.add(snapshot);
    traffic_.ranks = std::max(traffic_.ranks, snapshot.header.ranks);
    std::set<model::ProcessKey> selected;
    for (const model::Process& process : snapshot.processes) {
        if (selects(selection_, process)) {
            selected.insert(process.key);
        }
    }
    for (const model::Messages& messages : snapshot.messages) {
        if (messages.direction == Direction::Sent && selected.contains(messages.key.owner)) {
            const Volume volume{messages.count, messages.bytes};
            pairs_[{messages.key.owner.rank, messages.peer}] += volume;
            traffic_.sizes[messages.size] += volume;
            traffic_.total += volume;
        }
    }
    for (const model::Calls& calls : snapshot.calls) {
        if (selected.contains(calls.key.owner)) {
            const std::string& routine = snapshot.paths[static_cast<std::size_t>(calls.path)].name;
            const model::Site& site = snapshot.sites[static_cast<std::size_t>(calls.site)];
            calls_[{routine, calls.size}].add(calls);
            const auto place = site.line > 0
                                   ? std::tuple{routine, site.file, std::int64_t{site.line}}
                                   : std::tuple{routine, site.module, site.offset};
            auto known = sites_.find(place);
            if (known == sites_.end()) {
                known = sites_.emplace(place, Traffic::SiteCalls{routine, site, {}}).first;
            }
            known->second.calls.add(calls);
        }
    }
}

Traffic TrafficBuilder::finish() && {
    if (!traffic_.reduced.has_peers()) {
        pairs_.clear();
    }
    for (const auto& [ends, volume] : pairs_) {
        traffic_.pairs.push_back({ends.first, ends.second, volume});
    }
    for (const auto& [kind, calls] : calls_) {
        traffic_.calls.push_back({kind.first, kind.second, calls});
    }
    for (auto& [place, site] : sites_) {
        traffic_.sites.push_back(std::move(site));
    }
    std::stable_sort(
        traffic_.sites.begin(), traffic_.sites.end(),
        [](const auto& left, const auto& right) { return left.calls.time > right.calls.time; });
    return std::move(traffic_);
}

std::vector<Traffic::Pair> top_pairs(const Traffic& traffic, std::size_t count) {
    std::vector<Traffic::Pair> top(std::min(count, traffic.pairs.size()));
    std::partial_sort_copy(
        traffic.pairs.begin(), traffic.pairs.end(), top.begin(), top.end(),
        [](const Traffic::Pair& left, const Traffic::Pair& right) {
            return std::tie(right.volume.bytes, right.volume.messages, left.from, left.to) <
                   std::tie(left.volume.bytes, left.volume.messages, right.from, right.to);
        });
    return top;
}

} // namespace stepprof::analysis
