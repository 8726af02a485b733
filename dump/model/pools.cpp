#include "dump/model/pools.hpp"

#include "dump/model/validation.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace stepprof::model {
namespace {

/// Stands for the thread of a row that belongs to a whole process.
constexpr std::int32_t kWholeProcess = -1;

ThreadKey holder_of(const auto& row) {
    return row.key;
}
ThreadKey holder_of(const Hits& row) {
    return {row.owner, kWholeProcess};
}
void give(auto& row, const ThreadKey& holder) {
    row.key = holder;
}
void give(Hits& row, const ThreadKey& holder) {
    row.owner = holder.owner;
}

// What tells apart the rows of one holder.

auto subject_of(const Sample& row) {
    return row.path;
}
auto subject_of(const Hits& row) {
    return row.path;
}
auto subject_of(const Messages& row) {
    return std::tuple{row.path, row.direction, row.peer, row.size};
}
auto subject_of(const Calls& row) {
    return std::tuple{row.path, row.site, row.size};
}
auto subject_of(const Estimate& row) {
    return std::tuple{row.path, row.payer};
}

void each_pooled_table(Snapshot& snapshot, const auto& visit) {
    visit(snapshot.samples);
    visit(snapshot.messages);
    visit(snapshot.calls);
    visit(snapshot.estimates);
    visit(snapshot.hits);
}

/// The threads that have the same number in one pool.
class Peers {
public:
    explicit Peers(const Snapshot& snapshot) {
        for (const PoolMember& member : snapshot.members) {
            pools_[member.key] = member.pool();
            add({member.key, kWholeProcess});
        }
        for (const Thread& thread : snapshot.threads) {
            if (takes_part(thread) && has(thread.key.owner)) {
                add(thread.key);
            }
        }
    }

    [[nodiscard]] bool has(ProcessKey process) const { return pools_.contains(process); }

    /// Those of `thread`, with the representative's first. Null if it shares no rows.
    [[nodiscard]] const std::vector<ThreadKey>* of(const ThreadKey& thread) const {
        const auto pool = pools_.find(thread.owner);
        const auto peers =
            pool != pools_.end() ? peers_.find({pool->second, thread.thread}) : peers_.end();
        return peers != peers_.end() ? &peers->second : nullptr;
    }

private:
    void add(const ThreadKey& thread) {
        const ProcessKey pool = pools_.at(thread.owner);
        std::vector<ThreadKey>& peers = peers_[{pool, thread.thread}];
        peers.insert(thread.owner == pool ? peers.begin() : peers.end(), thread);
    }

    std::map<ProcessKey, ProcessKey> pools_;
    std::map<ThreadKey, std::vector<ThreadKey>> peers_;
};

template <class Row>
void add_up(std::vector<Row>& rows, const Peers& peers) {
    std::map<std::pair<ThreadKey, decltype(subject_of(rows.front()))>, Row> sums;
    for (Row& row : rows) {
        if (const auto* threads = peers.of(holder_of(row))) {
            give(row, threads->front());
        }
        if (const auto [sum, added] = sums.try_emplace({holder_of(row), subject_of(row)}, row);
            !added) {
            sum->second.add(row);
        }
    }
    rows.clear();
    for (auto& [key, sum] : sums) {
        rows.push_back(std::move(sum));
    }
}

/// One of `parts` shares, which add up to the whole. The first few take the remainder.
struct Share {
    std::int64_t part;
    std::int64_t parts;

    /// Returns whether anything is left of any of them.
    bool take_of(auto&... figures) const {
        ((figures = figures < 0 ? figures : figures / parts + (part < figures % parts ? 1 : 0)),
         ...);
        return ((figures > 0) || ...);
    }
};

// Each of these cuts a row down to a share, and returns whether that is worth a row.

bool cut_down(Sample& row, Share share) {
    share.take_of(row.calls, row.exclusive);
    for (std::int64_t& count : row.counts) {
        share.take_of(count);
    }
    return true;
}
bool cut_down(Hits& row, Share share) {
    return share.take_of(row.count, row.time);
}
bool cut_down(Messages& row, Share share) {
    return share.take_of(row.count, row.bytes);
}
bool cut_down(Calls& row, Share share) {
    return share.take_of(row.count, row.bytes, row.time);
}
bool cut_down(Estimate& row, Share share) {
    row.variance /= static_cast<double>(share.parts);
    return share.take_of(row.calls, row.probes, row.weight, row.weighted_time, row.moved);
}

std::int64_t count_of(const auto& row) {
    return row.count;
}
std::int64_t count_of(const Sample& row) {
    return row.calls;
}
std::int64_t count_of(const Estimate& /*row*/) {
    return 0;
}

template <class Row>
void deal(std::vector<Row>& rows, const Peers& peers) {
    constexpr std::size_t most_rows = std::size_t{1} << 26U;
    std::size_t size = 0;
    for (const Row& row : rows) {
        const auto* threads = peers.of(holder_of(row));
        size += threads != nullptr ? threads->size() : 1;
    }
    require(size <= most_rows, "its pools stand for too many rows");

    std::vector<Row> shares;
    shares.reserve(size);
    // The remainders go round, so that no member gets more calls or messages than the others.
    std::int64_t turn = 0;
    for (Row& row : rows) {
        const auto* threads = peers.of(holder_of(row));
        const std::int64_t parts = threads != nullptr ? std::ssize(*threads) : 0;
        if (parts == 0) {
            shares.push_back(std::move(row));
            continue;
        }
        for (std::int64_t part = 0; part < parts; ++part) {
            if (Row share = row; cut_down(share, {part, parts})) {
                give(share, (*threads)[static_cast<std::size_t>((turn + part) % parts)]);
                shares.push_back(std::move(share));
            }
        }
        turn = (turn + count_of(row)) % parts;
    }
    std::stable_sort(shares.begin(), shares.end(), [](const Row& left, const Row& right) {
        return holder_of(left) < holder_of(right);
    });
    rows = std::move(shares);
}

/// A thread's time has to be the sum of its exclusive times, so the measured one moves to its
/// member.
void settle_times(Snapshot& snapshot) {
    std::map<ProcessKey, PoolMember*> members;
    for (PoolMember& member : snapshot.members) {
        members[member.key] = &member;
    }
    std::map<ThreadKey, Nanoseconds> shares;
    for (const Sample& sample : snapshot.samples) {
        shares[sample.key] += sample.exclusive;
    }
    for (Thread& thread : snapshot.threads) {
        if (const auto found = members.find(thread.key.owner); found != members.end()) {
            PoolMember& member = *found->second;
            member.elapsed = std::max(member.elapsed, thread.elapsed);
            member.thread_time += std::exchange(thread.elapsed, shares[thread.key]);
        }
    }
}

} // namespace

void pool_rows(Snapshot& snapshot) {
    const Peers peers{snapshot};
    for (Messages& messages : snapshot.messages) {
        messages.peer = peers.has(messages.key.owner) ? kOutsideWorld : messages.peer;
    }
    each_pooled_table(snapshot, [&peers](auto& rows) { add_up(rows, peers); });
}

void share_out(Snapshot& snapshot) {
    if (snapshot.members.empty()) {
        return;
    }
    const Peers peers{snapshot};
    each_pooled_table(snapshot, [&peers](auto& rows) {
        add_up(rows, peers);
        deal(rows, peers);
    });
    settle_times(snapshot);
}

void validate_pools(const Snapshot& snapshot) {
    if (snapshot.members.empty() && snapshot.spreads.empty()) {
        return;
    }
    std::set<ProcessKey> unclaimed;
    for (const Process& process : snapshot.processes) {
        unclaimed.insert(process.key);
    }
    std::map<ProcessKey, std::int32_t> weights;
    std::set<ProcessKey> representatives;
    for (const PoolMember& member : snapshot.members) {
        require(unclaimed.erase(member.key) == 1, "a member of a pool is no process, or is in two");
        require(member.reduction == snapshot.reduction() && member.reduction != Reduction::None &&
                    is_figure(member.error, kNotMeasured),
                "a member of a pool is impossible");
        ++weights[member.pool()];
        if (member.key == member.pool()) {
            representatives.insert(member.key);
        }
    }
    for (const PoolMember& member : snapshot.members) {
        require(representatives.contains(member.pool()) && weights[member.pool()] == member.weight,
                "a pool lacks its representative or some of its members");
    }
    for (const auto& [pool, path, extent, time] : snapshot.spreads) {
        const auto is_rank = [&](Rank rank) { return 0 <= rank && rank < snapshot.header.ranks; };
        require(representatives.contains(pool) && 0 <= path && path < std::ssize(snapshot.paths) &&
                    0 <= time.entered && time.entered <= weights[pool] && is_rank(time.fastest) &&
                    is_rank(time.slowest) && is_figure(time.min) && is_figure(time.max, time.min) &&
                    time.sum >= time.max,
                "a spread is impossible");
    }
}

} // namespace stepprof::model
