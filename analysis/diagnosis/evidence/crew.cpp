#include "analysis/diagnosis/evidence/crew.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/units.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stepprof::diagnosis {
namespace {

bool is_poll(const model::Path& path) {
    return is_mpi(path.category) &&
           (path.name.starts_with("MPI_Test") || path.name.starts_with("MPI_Iprobe") ||
            path.name.starts_with("MPI_Improbe"));
}

std::vector<PathId> polling_regions(const Totals& totals) {
    constexpr std::int64_t least_polls = 5; // For each call of the region.
    std::set<PathId> regions;
    for (PathId path = 1; path < totals.size(); ++path) {
        const PathId parent = totals.paths[path].parent;
        if (is_poll(totals.paths[path]) &&
            std::any_of(totals.threads.begin(), totals.threads.end(), [&](const auto& thread) {
                return thread.second[path].calls > least_polls * thread.second[parent].calls;
            })) {
            regions.insert(parent);
        }
    }
    return {regions.begin(), regions.end()};
}

/// Whether a rank both hands things out and collects them, as far as the names of its calls tell.
bool gives_and_takes(const Totals& totals, const Costs& costs) {
    constexpr std::int64_t comparable = 4;
    std::int64_t given = 0;
    std::int64_t taken = 0;
    for (PathId path = 1; path < totals.size(); ++path) {
        const std::string name =
            totals.role(path) == Role::Mpi ? lower_case(totals.paths[path].name) : "";
        const auto has = [&name](const char* word) { return name.find(word) != std::string::npos; };
        given += has("send") || has("cast") || has("scatter") ? costs[path].calls : 0;
        taken += has("recv") || has("gather") || has("reduce") ? costs[path].calls : 0;
    }
    return taken > 0 && comparable * given >= taken;
}

/// A rank that hands out tasks, or only writes the others' results, waits by design. It has no part
/// in the main work, which all the others share, and time to spare.
std::optional<ThreadKey> attendant_among(const std::vector<ThreadKey>& ranks,
                                         const Totals& totals) {
    constexpr double little = 0.05;
    std::pair<Nanoseconds, PathId> main{0, model::kEmptyPath};
    std::vector<std::size_t> runners(totals.roles.size());
    for (PathId path = 0; path < totals.size(); ++path) {
        Nanoseconds time = 0;
        for (const ThreadKey& rank : ranks) {
            time += is_useful(totals.role(path)) ? totals.threads.at(rank)[path].time : 0;
            at_path(runners, path) += totals.threads.at(rank)[path].is_present() ? 1U : 0U;
        }
        main = std::max(main, {time, path});
    }
    std::vector<ThreadKey> idle;
    std::copy_if(ranks.begin(), ranks.end(), std::back_inserter(idle), [&](const ThreadKey& rank) {
        return ratio(totals.threads.at(rank)[main.second].time, totals.elapsed) < little;
    });
    if (ranks.size() < 3 || idle.size() != 1) {
        return std::nullopt;
    }
    const Costs& costs = totals.threads.at(idle.front());
    Nanoseconds own = 0;
    Nanoseconds shared = 0;
    for (PathId path = 1; path < totals.size(); ++path) {
        (at_path(runners, path) == 1 ? own : shared) +=
            is_useful(totals.role(path)) ? costs[path].time : 0;
    }
    const bool attends =
        ratio(shared, totals.elapsed) < 2 * little && 2 * own < totals.elapsed &&
        (ratio(own, totals.elapsed) > little / 5 || gives_and_takes(totals, costs));
    return attends ? std::optional{idle.front()} : std::nullopt;
}

Crew crew_of_ranks(const Totals& totals) {
    Crew crew{.members = {},
              .waits_are_recorded = totals.has(Role::Mpi),
              .polling = polling_regions(totals)};
    for (const auto& [key, costs] : totals.threads) {
        if (crew.members.empty() || crew.members.back().owner != key.owner) {
            crew.members.push_back(key);
        }
    }
    if (const auto attendant = attendant_among(crew.members, totals)) {
        std::erase(crew.members, *attendant);
    }
    return crew;
}

/// Those of a process's threads that have a path in common with another. One that only starts and
/// joins them, or writes in the background, does not share their work.
Crew crew_of_threads(const Totals& totals, const model::ProcessKey& process) {
    Crew crew{.of_threads = true, .members = {}, .polling = {}};
    std::set<ThreadKey> members;
    for (PathId path = 1; path < totals.size(); ++path) {
        std::vector<ThreadKey> present;
        for (auto thread = totals.threads.lower_bound({process, 0});
             thread != totals.threads.end() && thread->first.owner == process; ++thread) {
            if (thread->second[path].is_present()) {
                present.push_back(thread->first);
            }
        }
        if (present.size() > 1) {
            members.insert(present.begin(), present.end());
            crew.waits_are_recorded |= totals.role(path) == Role::Barrier;
            crew.has_regions |= totals.role(path) == Role::Work;
        }
    }
    crew.members.assign(members.begin(), members.end());
    return crew;
}

/// Takes a member's time in `path` for waiting, as far as it makes up for having less of `other`.
void presume_waiting(Loads& loads, PathId path, const std::vector<Time>& other) {
    const Time most = *std::max_element(other.begin(), other.end());
    for (std::size_t member = 0; member < other.size(); ++member) {
        Time& time = at_path(loads.work[member], path);
        const Time waiting = std::min(time, most - other[member]);
        time -= waiting;
        loads.presumed[member] += path != model::kEmptyPath ? waiting : 0;
    }
}

std::vector<Time> work_outside(const Loads& loads, PathId path) {
    std::vector<Time> other;
    other.reserve(loads.work.size());
    for (std::size_t member = 0; member < loads.work.size(); ++member) {
        other.push_back(loads.sum(member) - at_path(loads.work[member], path));
    }
    return other;
}

/// Work that tests now and then, only to move its messages on, is no wait: there all take as long.
void presume_waits_in_polling(Loads& loads, const std::vector<const Costs*>& costs, PathId region,
                              const Totals& totals) {
    std::vector<Time> inside(costs.size());
    for (PathId path = region; path < totals.size(); ++path) {
        for (std::size_t member = 0; member < costs.size() && totals.is_within(path, region);
             ++member) {
            inside[member] += static_cast<Time>((*costs[member])[path].time);
        }
    }
    std::vector<Time> other = work_outside(loads, region);
    const Time most = *std::max_element(other.begin(), other.end());
    const Time least = *std::min_element(inside.begin(), inside.end());
    for (std::size_t member = 0; member < costs.size(); ++member) {
        other[member] = std::max(other[member], most - (inside[member] - least));
    }
    presume_waiting(loads, region, other);
}

/// An unrecorded barrier is in the self time of the region round the work.
void presume_waits_round_work(Loads& loads, const std::vector<const Costs*>& costs,
                              const Totals& totals) {
    std::map<PathId, std::vector<Time>> below;
    for (PathId path = totals.size() - 1; path >= model::kEmptyPath; --path) {
        std::vector<Time> inclusive(costs.size());
        if (const auto children = below.extract(path)) {
            inclusive = children.mapped();
            presume_waiting(loads, path, inclusive);
        }
        if (path != model::kEmptyPath && totals.role(path) != Role::StartUp) {
            auto& siblings =
                below.try_emplace(totals.paths[path].parent, costs.size()).first->second;
            for (std::size_t member = 0; member < costs.size(); ++member) {
                siblings[member] +=
                    inclusive[member] + static_cast<Time>((*costs[member])[path].time);
            }
        }
    }
}

/// Or it has a region of its own, which all enter and the busiest passes at once.
void presume_wait_beside_work(Loads& loads, const std::vector<const Costs*>& costs,
                              const Totals& totals) {
    constexpr double at_once = 0.1;
    std::optional<PathId> wait;
    for (PathId path = 1; path < totals.size(); ++path) {
        const Time most = loads.most_in(path);
        if (most > 0 &&
            std::all_of(costs.begin(), costs.end(),
                        [path](const Costs* member) { return (*member)[path].calls > 0; }) &&
            std::any_of(loads.work.begin(), loads.work.end(),
                        [&](const auto& work) { return at_path(work, path) < at_once * most; }) &&
            (!wait || loads.mean_in(path) > loads.mean_in(*wait))) {
            wait = path;
        }
    }
    if (wait) {
        presume_waiting(loads, *wait, work_outside(loads, *wait));
    }
}

std::vector<Time> work_of(const Crew& crew, const ThreadKey& key, const Costs& costs,
                          const Totals& totals) {
    std::vector<Time> work(totals.roles.size());
    for (PathId path = totals.size() - 1; path >= model::kEmptyPath; --path) {
        const Role role = totals.role(path);
        const Cost cost = costs[path];
        const auto time = static_cast<Time>(cost.time);
        Time& own = at_path(work, path);
        if (is_useful(role)) {
            own = std::max(0.0, own + time);
        } else if (role == Role::Mpi) {
            // The timers round a flood of calls are part of what the flood costs.
            at_path(work, totals.paths[path].parent) -=
                static_cast<Time>(cost.calls) * costs.timer_cost;
            own = 0;
        } else if (!crew.of_threads && role != Role::StartUp &&
                   totals.paths[path].category != Category::User) {
            // A rank whose threads wait for each other is still busy.
            at_path(work, totals.paths[path].parent) += std::exchange(own, 0) + time;
        }
    }
    if (crew.of_threads && crew.has_regions && key.thread != 0) {
        work.front() = 0;
    }
    return work;
}

} // namespace

std::vector<Crew> crews_of(const Totals& totals) {
    std::vector<Crew> crews{crew_of_ranks(totals)};
    std::optional<model::ProcessKey> done;
    const ThreadKey* previous = nullptr;
    for (const auto& [key, costs] : totals.threads) {
        if (previous != nullptr && previous->owner == key.owner && done != key.owner) {
            crews.push_back(crew_of_threads(totals, key.owner));
            done = key.owner;
        }
        previous = &key;
    }
    std::erase_if(crews, [](const Crew& crew) { return crew.members.size() < 2; });
    return crews;
}

Time Loads::sum(std::size_t member) const {
    return std::accumulate(work[member].begin(), work[member].end(), 0.0);
}

Time Loads::mean_in(PathId path) const {
    Time all = 0;
    for (const std::vector<Time>& member : work) {
        all += at_path(member, path);
    }
    return all / static_cast<double>(work.size());
}

Time Loads::most_in(PathId path) const {
    Time most = 0;
    for (const std::vector<Time>& member : work) {
        most = std::max(most, at_path(member, path));
    }
    return most;
}

std::size_t Loads::busiest() const {
    std::pair<Time, std::size_t> most{-1, 0};
    for (std::size_t member = 0; member < work.size(); ++member) {
        most = std::max(most, {sum(member), member});
    }
    return most.second;
}

Loads loads_of(const Crew& crew, const ThreadCosts& costs, const Totals& totals) {
    static const Costs nothing;
    Loads loads{{}, std::vector<Time>(crew.members.size())};
    std::vector<const Costs*> members;
    for (const ThreadKey& key : crew.members) {
        const auto found = costs.find(key);
        members.push_back(found != costs.end() ? &found->second : &nothing);
        loads.work.push_back(work_of(crew, key, *members.back(), totals));
    }
    for (const PathId region : crew.polling) {
        presume_waits_in_polling(loads, members, region, totals);
    }
    if (!crew.waits_are_recorded) {
        presume_waits_round_work(loads, members, totals);
        presume_wait_beside_work(loads, members, totals);
    }
    return loads;
}

} // namespace stepprof::diagnosis
