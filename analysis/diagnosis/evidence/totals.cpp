#include "analysis/diagnosis/evidence/totals.hpp"

#include "analysis/query/profile.hpp"
#include "analysis/query/waiting.hpp"
#include "utils/base/delay.hpp"
#include "utils/base/filter.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::diagnosis {
namespace {

Role role_of(const model::Path& path, analysis::Waiting waiting) {
    using analysis::Waiting;
    if (path.category == Category::Io) {
        return Role::Io;
    }
    switch (waiting) {
    case Waiting::Mpi:
        return Role::Mpi;
    case Waiting::Lock:
        return Role::Lock;
    case Waiting::OpenMp:
        return Role::Barrier;
    default:
        return path.category == Category::Profiler ? Role::StartUp : Role::Work;
    }
}

std::vector<Role> roles_of(const std::vector<model::Path>& paths,
                           const std::vector<std::string>& waits) {
    const std::vector<bool> in_start_up = analysis::start_up_paths(paths);
    const std::vector<analysis::Waiting> waiting = analysis::waiting_paths(paths);
    std::vector<Role> roles(paths.size(), Role::Work);
    for (std::size_t id = 1; id < paths.size(); ++id) {
        // What MPI does with its sockets is not the program's I/O.
        const bool is_in_mpi = at_path(roles, paths[id].parent) == Role::Mpi;
        roles[id] = is_in_mpi ? Role::Mpi : role_of(paths[id], waiting[id]);
        roles[id] = in_start_up[id] ? Role::StartUp : roles[id];
        if (roles[id] == Role::Work &&
            std::any_of(waits.begin(), waits.end(), [&](const std::string& pattern) {
                return matches_pattern(pattern, paths[id].name);
            })) {
            roles[id] = Role::Barrier;
        }
    }
    return roles;
}

Nanoseconds time_of(const Costs& costs) {
    Nanoseconds time = 0;
    for (const Cost& cost : costs.paths) {
        time += cost.time;
    }
    return time;
}

} // namespace

void Costs::add(PathId path, const Cost& more) {
    paths.resize(std::max(paths.size(), static_cast<std::size_t>(path) + 1));
    Cost& cost = at_path(paths, path);
    cost.calls += more.calls;
    cost.time += more.time;
    cost.shortest = std::min(cost.shortest, more.shortest);
}

void Costs::add(PathId path, const model::Sample& sample) {
    const bool has_ended = sample.shortest != model::kNotMeasured;
    add(path, Cost{sample.calls, sample.exclusive, has_ended ? sample.shortest : Cost{}.shortest});
}

ThreadKey Totals::seat_of(ThreadKey thread) const {
    if (const auto count = seats.find(thread.owner); count != seats.end() && thread.thread > 0) {
        thread.thread = 1 + (thread.thread - 1) % count->second;
    }
    return thread;
}

bool Totals::has(Role wanted) const {
    return std::find(roles.begin(), roles.end(), wanted) != roles.end();
}

std::optional<PathId> Totals::find(const Names& names) const {
    PathId path = model::kEmptyPath;
    for (const std::string& name : names) {
        const PathId parent = path;
        do {
            if (++path == size()) {
                return std::nullopt;
            }
        } while (paths[path].parent != parent || paths[path].name != name);
    }
    return path;
}

bool Totals::is_within(PathId path, PathId top) const {
    while (path > top) {
        path = paths[path].parent;
    }
    return path == top;
}

PathId Totals::region_of(PathId call) const {
    PathId region = call;
    while (region != model::kEmptyPath && role(region) != Role::Work) {
        region = paths[region].parent;
    }
    return region != model::kEmptyPath ? region : call;
}

Nanoseconds Totals::most_in(PathId path) const {
    Nanoseconds most = 0;
    for (const auto& [key, costs] : threads) {
        most = std::max(most, path != model::kEmptyPath || key.thread == 0 ? costs[path].time : 0);
    }
    return most;
}

std::vector<Nanoseconds> Totals::most_below() const {
    std::vector<Nanoseconds> most(roles.size());
    for (const auto& [key, costs] : threads) {
        std::vector<Nanoseconds> below(roles.size());
        for (PathId path = size() - 1; path > model::kEmptyPath; --path) {
            at_path(below, path) += role(path) != Role::StartUp ? costs[path].time : 0;
            at_path(below, paths[path].parent) += at_path(below, path);
            at_path(most, path) = std::max(at_path(most, path), at_path(below, path));
        }
    }
    most.front() = elapsed;
    return most;
}

std::vector<Rank> Totals::ranks_in(PathId path) const {
    std::vector<Rank> present;
    for (const auto& [key, costs] : threads) {
        if (costs[path].is_present() && (present.empty() || present.back() != key.owner.rank)) {
            present.push_back(key.owner.rank);
        }
    }
    return present;
}

void TotalsBuilder::add(const model::Snapshot& snapshot) {
    Selected selected;
    for (const model::Process& process : snapshot.processes) {
        if (analysis::selects(selection_, process)) {
            selected[process.key] = &process;
            workers_[process.key] = std::max(workers_[process.key], process.workers);
            totals_.periods += process.index > latest_index_ ? 1 : 0;
            latest_index_ = std::max(latest_index_, process.index);
        }
    }
    if (selected.empty()) {
        return;
    }
    totals_.reduced.add(snapshot);
    const std::vector<PathId> ids = totals_.paths.adopt(snapshot.paths);
    for (const model::Sample& sample : snapshot.samples) {
        if (const auto owner = selected.find(sample.key.owner); owner != selected.end()) {
            Costs& costs = totals_.threads[sample.key];
            costs.add(at_path(ids, sample.path), sample);
            costs.timer_cost = owner->second->timer_cost_outer;
        }
    }
    for (const model::Hits& hits : snapshot.hits) {
        if (selected.contains(hits.owner)) {
            totals_.sampled[{at_path(ids, hits.path), hits.owner.rank}] += hits.time;
        }
    }
    add_mpi(snapshot, selected, ids);
    add_values(snapshot, selected, ids);
}

void TotalsBuilder::add_mpi(const model::Snapshot& snapshot, const Selected& selected,
                            const std::vector<PathId>& ids) {
    for (const model::Messages& row : snapshot.messages) {
        if (selected.contains(row.key.owner)) {
            Exchange& exchange = totals_.exchanges[{at_path(ids, row.path), row.key.owner.rank}];
            (row.direction == Direction::Sent ? exchange.targets : exchange.sources)[row.peer] +=
                row.count;
            exchange.messages[row.size] += {row.count, row.bytes};
        }
    }
    for (const model::Calls& row : snapshot.calls) {
        if (!selected.contains(row.key.owner)) {
            continue;
        }
        const PathId path = at_path(ids, row.path);
        Exchange& exchange = totals_.exchanges[{path, row.key.owner.rank}];
        exchange.calls[row.size].add(row);
        if (row.time > exchange.site_time) {
            exchange.site = snapshot.sites[static_cast<std::size_t>(row.site)];
            exchange.site_time = row.time;
        }
        if (totals_.paths[path].category == Category::Io && row.size != kNoSize) {
            totals_.moved[path].calls += static_cast<double>(row.count);
            totals_.moved[path].bytes += static_cast<double>(row.bytes);
        }
    }
}

/// The sizes of I/O are known by routine and not by path, so each path gets its period's mean.
void TotalsBuilder::add_values(const model::Snapshot& snapshot, const Selected& selected,
                               const std::vector<PathId>& ids) {
    std::map<std::pair<ThreadKey, std::string>, double> means;
    for (const model::Value& value : snapshot.values) {
        if (!selected.contains(value.key.owner) || value.count == 0) {
            continue;
        }
        if (value.name.starts_with(kDelayValuePrefix)) {
            delayed_[{value.name.substr(kDelayValuePrefix.size()), value.key}] +=
                value.sum * kSecond;
        } else if (value.name.ends_with(" bytes")) {
            means[{value.key, value.name}] = value.sum / static_cast<double>(value.count);
        }
    }
    for (const model::Sample& sample : snapshot.samples) {
        const model::Path& path = at_path(snapshot.paths, sample.path);
        if (path.category != Category::Io) {
            continue;
        }
        if (const auto mean = means.find({sample.key, path.name + " bytes"}); mean != means.end()) {
            Moved& moved = totals_.moved[at_path(ids, sample.path)];
            moved.calls += static_cast<double>(sample.calls);
            moved.bytes += static_cast<double>(sample.calls) * mean->second;
        }
    }
}

/// The others are forks and the helper programs of a script.
void TotalsBuilder::keep_main_processes() {
    std::map<Rank, std::pair<Nanoseconds, std::int32_t>> longest;
    for (const auto& [key, costs] : totals_.threads) {
        auto& [time, process] = longest.try_emplace(key.owner.rank, -1, 0).first->second;
        if (const Nanoseconds own = time_of(costs); own > time) {
            time = own;
            process = key.owner.process;
        }
    }
    std::erase_if(totals_.threads, [&longest](const auto& thread) {
        return thread.first.owner.process != longest.at(thread.first.owner.rank).second;
    });
}

void TotalsBuilder::seat_threads() {
    for (const auto& [process, workers] : workers_) {
        const bool initial_records = totals_.threads.contains({process, 0}) &&
                                     totals_.threads[{process, 0}].paths.size() > 1;
        const std::int32_t seats = std::max(1, workers - (initial_records ? 1 : 0));
        const auto beyond =
            totals_.threads.lower_bound({process, static_cast<std::int32_t>(std::min<std::int64_t>(
                                                      2 * std::int64_t{seats}, INT32_MAX))});
        if (beyond != totals_.threads.end() && beyond->first.owner == process) {
            totals_.seats[process] = seats;
        }
    }
    for (const auto& [key, costs] : std::exchange(totals_.threads, {})) {
        Costs& seat = totals_.threads[totals_.seat_of(key)];
        seat.timer_cost = costs.timer_cost;
        for (PathId path = 0; path < std::ssize(costs.paths); ++path) {
            seat.add(path, costs[path]);
        }
    }
}

/// Ranks leave MPI_Init together and MPI_Finalize too, so without the former their times differ
/// only by what lies outside the two. More than MPI_Init itself takes is no accident of the launch.
void TotalsBuilder::remove_head_starts() {
    const std::optional<PathId> init =
        totals_.find({"MPI_Init"}) ? totals_.find({"MPI_Init"}) : totals_.find({"MPI_Init_thread"});
    const std::optional<PathId> finalize = totals_.find({"MPI_Finalize"});
    std::map<ThreadKey, Nanoseconds> spans;
    Nanoseconds shortest = std::numeric_limits<Nanoseconds>::max();
    Nanoseconds longest_init = 0;
    for (const auto& [key, costs] : totals_.threads) {
        if (init && finalize && costs[*init].calls > 0 && costs[*finalize].calls > 0) {
            Nanoseconds in_init = 0;
            for (PathId path = *init; path < totals_.size(); ++path) {
                in_init += totals_.is_within(path, *init) ? costs[path].time : 0;
            }
            shortest = std::min(shortest, spans[key] = time_of(costs) - in_init);
            longest_init = std::max(longest_init, in_init);
        }
    }
    for (const auto& [key, span] : spans) {
        Nanoseconds& outside = totals_.threads[key].paths.front().time;
        outside -= totals_.head_starts[key] = std::min({span - shortest, longest_init, outside});
    }
}

Totals TotalsBuilder::finish(const std::vector<std::string>& waits) && {
    totals_.roles = roles_of(totals_.paths.all(), waits);
    keep_main_processes();
    seat_threads();
    remove_head_starts();
    std::map<Rank, std::pair<Nanoseconds, Nanoseconds>> ranks;
    for (const auto& [key, costs] : totals_.threads) {
        Nanoseconds own_start_up = 0;
        for (PathId path = 0; path < totals_.size(); ++path) {
            own_start_up += totals_.role(path) == Role::StartUp ? costs[path].time : 0;
        }
        auto& [whole, start_up] = ranks[key.owner.rank];
        whole = std::max(whole, time_of(costs));
        start_up = std::max(start_up, own_start_up);
    }
    totals_.ranks = static_cast<Rank>(ranks.size());
    for (const auto& [rank, times] : ranks) {
        totals_.elapsed = std::max(totals_.elapsed, times.first - times.second);
    }
    for (const auto& [key, time] : delayed_) {
        totals_.delayed[key.first] = std::max(totals_.delayed[key.first], time);
    }
    return std::move(totals_);
}

} // namespace stepprof::diagnosis
