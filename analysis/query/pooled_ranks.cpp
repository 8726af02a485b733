#include "analysis/query/pooled_ranks.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace stepprof::analysis {
namespace {

using PathSpreads = std::map<model::PathId, TimeSpread>;

/// Without a bound of the collector's, any of its time may be elsewhere.
Nanoseconds bound_of(const model::PoolMember& member) {
    return member.error != model::kNotMeasured ? member.error : member.thread_time;
}

/// Each region's spread, for those that have only one path. The others' cannot be added up.
std::map<std::string_view, const TimeSpread*> spreads_by_region(const PathSpreads& spreads,
                                                                const model::PathTable& paths) {
    std::map<std::string_view, const TimeSpread*> regions;
    for (const auto& [path, spread] : spreads) {
        if (path != model::kEmptyPath) {
            const auto [region, added] = regions.try_emplace(paths[path].name, &spread);
            region->second = added ? region->second : nullptr;
        }
    }
    return regions;
}

/// For each row, or null.
std::vector<const TimeSpread*> spreads_of_rows(const Section& section, const PathSpreads& spreads,
                                               const Profile& profile) {
    const auto regions = spreads_by_region(spreads, profile.paths);
    std::vector<const TimeSpread*> found;
    for (const Row& row : section.rows) {
        if (!profile.query.flat || row.path == model::kEmptyPath) {
            const auto spread = spreads.find(row.path);
            found.push_back(spread != spreads.end() ? &spread->second : nullptr);
            continue;
        }
        const auto region = regions.find(profile.paths[row.path].name);
        const bool is_region = profile.counts_once(row) && row.basis != Row::Basis::Sampled;
        found.push_back(is_region && region != regions.end() ? region->second : nullptr);
    }
    return found;
}

/// The rows of a tree are depth first by their maxima, which have changed.
void restore_order(std::vector<Row>& rows, const model::PathTable& paths) {
    std::map<model::PathId, std::vector<std::pair<Nanoseconds, std::string_view>>> places;
    for (const Row& row : rows) {
        const model::Path& path = paths[row.path];
        auto place =
            path.parent > model::kEmptyPath ? places[path.parent] : decltype(places)::mapped_type{};
        place.emplace_back(row.path != model::kEmptyPath ? -row.over_ranks.max : 1, path.name);
        places[row.path] = std::move(place);
    }
    std::sort(rows.begin(), rows.end(), [&places](const Row& left, const Row& right) {
        return places.at(left.path) < places.at(right.path);
    });
}

void mark_as_class_mean(Row& row, Nanoseconds error) {
    row.basis = row.basis == Row::Basis::Measured ? Row::Basis::ClassMean : row.basis;
    row.inclusive_error += error;
    row.exclusive_error += error;
    row.shortest.reset();
    row.longest.reset();
}

} // namespace

void PooledRanks::add(const model::Snapshot& snapshot, Profile& profile, const GroupOf& group_of) {
    if (snapshot.members.empty()) {
        return;
    }
    const Query& query = profile.query;
    if (query.by.rank) {
        require_ranks(snapshot, "keeping ranks apart");
    }
    require_whole_pools(snapshot, query.selection);
    profile.reduced.add(snapshot);

    std::map<model::ProcessKey, Parts*> selected;
    for (const model::Process& process : snapshot.processes) {
        if (selects(query.selection, process)) {
            selected[process.key] = &sections_[group_of(process, 0)];
        }
    }
    std::map<model::ProcessKey, std::vector<Presence>> pools;
    for (const model::PoolMember& member : snapshot.members) {
        if (const auto parts = selected.find(member.key); parts != selected.end()) {
            pools[member.pool()].push_back({&member, parts->second});
        }
    }
    for (const auto& [key, pool] : pools) {
        add_pool(pool, query.by.rank || !query.selection.ranks.empty());
    }

    const std::vector<model::PathId> ids = profile.paths.adopt(snapshot.paths);
    std::set<std::pair<model::ProcessKey, model::Extent>> counted;
    for (const auto& [key, path, extent, spread] : snapshot.spreads) {
        const auto pool = pools.find(key);
        if (query.by.rank || pool == pools.end() ||
            std::ssize(pool->second) != pool->second.front().member->weight) {
            continue;
        }
        Parts& parts = *pool->second.front().parts;
        Statistics& statistics = extent == model::Extent::Life ? parts.lives : parts.periods;
        statistics.members += counted.emplace(key, extent).second ? std::ssize(pool->second) : 0;
        statistics.paths[ids[static_cast<std::size_t>(path)]].add(spread);
    }
}

void PooledRanks::add_pool(const std::vector<Presence>& pool, bool ranks_apart) {
    const bool whole =
        std::ssize(pool) == pool.front().member->weight && pool.front().parts == pool.back().parts;
    for (const auto& [member, parts] : pool) {
        // After a collector's death, a class may hold the work of other ranks than its own.
        const bool mingled =
            member->reduction == Reduction::Classes && member->error == model::kNotMeasured;
        ++parts->members;
        parts->shared |= member->weight > 1 || mingled;
        parts->further_processes |= member->key.process != 0;
        RankSums& rank = parts->ranks[member->key.rank];
        rank.elapsed += member->key.process == 0 ? member->elapsed : 0;
        rank.error += bound_of(*member);
        if (!whole || (mingled && ranks_apart)) {
            parts->split_error = parts->split_error.value_or(0) + bound_of(*member);
        }
    }
}

void PooledRanks::Statistics::add(const Statistics& other, const Renumbering& ids) {
    members += other.members;
    for (const auto& [path, spread] : other.paths) {
        paths[ids(path)].add(spread);
    }
}

void PooledRanks::RankSums::raise_to(const RankSums& other) {
    elapsed = std::max(elapsed, other.elapsed);
    error = std::max(error, other.error);
}

void PooledRanks::add(const PooledRanks& other, const Renumbering& ids) {
    for (const auto& [group, more] : other.sections_) {
        Parts& parts = sections_[group];
        parts.members += more.members;
        parts.shared |= more.shared;
        parts.further_processes |= more.further_processes;
        if (more.split_error) {
            parts.split_error = parts.split_error.value_or(0) + *more.split_error;
        }
        for (const auto& [rank, sums] : more.ranks) {
            parts.ranks[rank].elapsed += sums.elapsed;
            parts.ranks[rank].error += sums.error;
        }
        parts.most.raise_to(more.most);
        parts.periods.add(more.periods, ids);
        parts.lives.add(more.lives, ids);
    }
}

void PooledRanks::close_ranks() {
    for (auto& [group, parts] : sections_) {
        for (const auto& [rank, sums] : std::exchange(parts.ranks, {})) {
            parts.most.raise_to(sums);
        }
    }
}

/// Extremes do not add up over periods, so each rank has to be in just one pool's.
const PooledRanks::Statistics* PooledRanks::statistics_for(const Section& section,
                                                           const Parts& parts, const Query& query) {
    const Grouping& by = query.by;
    if (by.thread || query.compensate || parts.further_processes) {
        return nullptr;
    }
    if (parts.members == section.ranks && parts.periods.members == section.ranks) {
        return &parts.periods;
    }
    const bool whole_lives = !by.phase && !by.interval && !by.tick && !query.selection.by_label();
    return whole_lives && parts.lives.members == section.ranks ? &parts.lives : nullptr;
}

void PooledRanks::correct(Section& section, const Parts& parts, const Profile& profile) {
    const Query& query = profile.query;
    if (!query.by.thread && !query.compensate) {
        section.elapsed = std::max(section.elapsed, parts.most.elapsed);
    }
    const Statistics* statistics = statistics_for(section, parts, query);
    const std::vector<const TimeSpread*> spreads =
        statistics != nullptr ? spreads_of_rows(section, statistics->paths, profile)
                              : std::vector<const TimeSpread*>(section.rows.size());
    for (std::size_t i = 0; i < spreads.size(); ++i) {
        Row& row = section.rows[i];
        RankSpread& over_ranks = row.over_ranks;
        if (parts.split_error) {
            mark_as_class_mean(row, *parts.split_error);
        }
        if (const TimeSpread* spread = spreads[i]) {
            over_ranks = {spread->entered, spread->entered < section.ranks ? 0 : spread->min,
                          spread->sum / section.ranks, spread->max, spread->slowest};
        } else if (profile.reduced.has_ranks()) {
            over_ranks.error = parts.most.error;
        } else {
            over_ranks = {.mean = over_ranks.mean, .max = over_ranks.mean, .known = false};
        }
    }
    if (!query.flat) {
        restore_order(section.rows, profile.paths);
    }
}

void PooledRanks::correct(Profile& profile) const {
    for (Section& section : profile.sections) {
        Group group = section.group;
        group.thread = 0;
        if (const auto parts = sections_.find(group);
            parts != sections_.end() && parts->second.shared) {
            correct(section, parts->second, profile);
        }
    }
}

} // namespace stepprof::analysis
