#include "analysis/diagnosis/losses/holds.hpp"

#include "analysis/trace/routine.hpp"
#include "utils/base/parse.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

using Side = Hold::Side;
using Culprits = std::set<Rank>;

bool has_any_of(const std::map<Rank, std::int64_t>& peers, const Culprits& culprits) {
    return std::any_of(peers.begin(), peers.end(),
                       [&](const auto& peer) { return culprits.contains(peer.first); });
}

/// For a call that has counted no message of its own, such as the wait for an MPI_Isend or a probe.
Side side_by_neighbours(const Totals& totals, PathId call, Rank victim, const Culprits& culprits) {
    bool receives = false;
    bool sends = false;
    for (const auto& [key, exchange] : totals.exchanges) {
        if (key.second == victim) {
            receives |= has_any_of(exchange.sources, culprits);
            sends |= has_any_of(exchange.targets, culprits);
        }
    }
    const bool probes = lower_case(totals.paths[call].name).ends_with("probe");
    if (sends && !probes) {
        return Side::Receiver;
    }
    return receives ? Side::Data : Side::Meeting;
}

Side side_of(const Totals& totals, PathId call, Rank victim, const Culprits& culprits) {
    const model::Path& path = totals.paths[call];
    if (path.category != Category::MpiPointToPoint) {
        const trace::Pattern pattern = trace::routine_of(path).pattern;
        const bool is_rooted =
            pattern == trace::Pattern::FromRoot || pattern == trace::Pattern::ToRoot;
        return is_rooted ? Side::Data : Side::Meeting;
    }
    const auto exchange = totals.exchanges.find({call, victim});
    if (exchange == totals.exchanges.end() || !totals.knows_peers()) {
        return lower_case(path.name).ends_with("send") ? Side::Receiver : Side::Data;
    }
    if (exchange->second.messages.empty()) {
        return side_by_neighbours(totals, call, victim, culprits);
    }
    if (has_any_of(exchange->second.sources, culprits)) {
        return Side::Data;
    }
    return has_any_of(exchange->second.targets, culprits) ? Side::Receiver : Side::Meeting;
}

/// Those that wait at least half as long as the longest.
void keep_victims(const std::map<Rank, Time>& waits, SyncObject& object) {
    for (const auto& [rank, time] : waits) {
        object.time = std::max(object.time, time);
    }
    for (const auto& [rank, time] : waits) {
        if (time > 0 && 2 * time >= object.time) {
            object.ranks.push_back(rank);
        }
    }
}

/// A loop of tests waits between its calls too.
Time time_of_wait(const Totals& totals, const Crew& crew, const ThreadKey& member, PathId call) {
    const Costs& costs = totals.threads.at(member);
    const PathId parent = totals.paths[call].parent;
    const bool polls = parent != model::kEmptyPath && costs[call].calls > 2 * costs[parent].calls &&
                       std::binary_search(crew.polling.begin(), crew.polling.end(), parent);
    return static_cast<Time>(costs[call].time + (polls ? costs[parent].time : 0));
}

std::optional<Hold> hold_in(PathId call, const Culprits& culprits, const Totals& totals,
                            const Crew& crew) {
    const bool is_mutual = culprits.size() >= crew.members.size();
    Time usual = 0;
    std::map<Rank, Time> waits;
    for (const ThreadKey& member : crew.members) {
        const Time time = time_of_wait(totals, crew, member, call);
        if (is_mutual || !culprits.contains(member.owner.rank)) {
            waits[member.owner.rank] = time;
        } else {
            usual += time / static_cast<double>(culprits.size());
        }
    }
    for (auto& [rank, time] : waits) {
        time -= usual;
    }
    Hold hold{{totals.paths.names(call), {}, {}}};
    keep_victims(waits, hold.object);
    if (hold.object.ranks.empty()) {
        return std::nullopt;
    }
    for (const Rank victim : hold.object.ranks) {
        hold.side = std::min(hold.side, side_of(totals, call, victim, culprits));
    }
    if (const auto exchange = totals.exchanges.find({call, hold.object.ranks.front()});
        exchange != totals.exchanges.end() && exchange->second.site_time >= 0) {
        hold.object.site = exchange->second.site;
    }
    return hold;
}

Side side_of(trace::WaitKind kind) {
    using trace::WaitKind;
    if (kind == WaitKind::Barrier || kind == WaitKind::AllToAll) {
        return Side::Meeting;
    }
    return kind == WaitKind::LateReceiver ? Side::Receiver : Side::Data;
}

/// A trace does not show every kind of wait, so it only corrects the holds that the profile has.
void correct_by_trace(Hold& hold, const Culprits& culprits, const Traced& traced) {
    for (const trace::Waits::Row& row : traced.waits.rows) {
        if (row.waiter.path == hold.object.path && culprits.contains(row.cause.rank) &&
            std::binary_search(hold.object.ranks.begin(), hold.object.ranks.end(),
                               row.waiter.rank)) {
            hold.side = side_of(row.kind);
            hold.object.site = row.waiter.site;
            hold.is_traced = true;
            return;
        }
    }
}

} // namespace

std::vector<Hold> holds_by(const std::vector<Rank>& culprits, const Observation& run,
                           const Traced* traced) {
    if (run.crews.empty() || run.crews.front().of_threads) {
        return {};
    }
    const Culprits causes{culprits.begin(), culprits.end()};
    std::vector<Hold> holds;
    for (PathId path = 1; path < run.totals.size(); ++path) {
        const Role role = run.totals.role(path);
        const bool waits = role == Role::Mpi || (role == Role::Barrier &&
                                                 run.totals.paths[path].category == Category::User);
        if (auto hold =
                waits ? hold_in(path, causes, run.totals, run.crews.front()) : std::nullopt) {
            if (traced != nullptr) {
                correct_by_trace(*hold, causes, *traced);
            }
            holds.push_back(std::move(*hold));
        }
    }
    std::stable_sort(holds.begin(), holds.end(), [](const Hold& left, const Hold& right) {
        return left.object.time > right.object.time;
    });
    return holds;
}

} // namespace stepprof::diagnosis
