// Threads queue for a lock.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::diagnosis {
namespace {

/// The lock with the most waiting in a region or beside it, with the sum of its threads' costs.
std::pair<PathId, Cost> lock_at(const Totals& totals, PathId region) {
    std::pair<PathId, Cost> worst{region, {}};
    for (PathId path = 1; path < totals.size(); ++path) {
        const bool is_near = totals.region_of(path) == region ||
                             totals.paths[path].parent == totals.paths[region].parent;
        if (totals.role(path) != Role::Lock || !is_near) {
            continue;
        }
        Cost sum;
        for (const auto& [key, costs] : totals.threads) {
            sum.calls += costs[path].calls;
            sum.time += costs[path].time;
        }
        worst = sum.time > worst.second.time ? std::pair{path, sum} : worst;
    }
    return worst;
}

void describe_contention(const Suspect& suspect, Finding& finding) {
    const Totals& totals = suspect.known.totals();
    const auto [lock, cost] = lock_at(totals, suspect.path);
    const bool is_beside = !totals.is_within(lock, suspect.path);
    const std::string where =
        lock == suspect.path ? ""
                             : (is_beside ? ", to run " : ", in ") + place(totals, suspect.path);
    finding.statement =
        sentence(suspect, culprits(suspect).does("queue") + " at " + place(totals, lock) + where);
    finding.component.object = {totals.paths.names(lock), std::nullopt, suspect.component.ranks,
                                static_cast<Time>(totals.most_in(lock))};
    finding.evidence.push_back(
        fmt::format("They wait for the lock {}, for {} in all, and one of them for {}.",
                    counted(cost.calls, "time"), format_duration(cost.time),
                    time_and_share(finding.component.object->time, suspect.known)));
    if (is_beside) {
        finding.evidence.push_back("The time in " + place(totals, suspect.path) +
                                   " fits that of the code which holds the lock.");
    }
    finding.remedy = "Removing the contention";
    finding.advice = "Hold the lock for less: work on a private copy and merge it at the end, or "
                     "give each part of the data a lock of its own.";
    finding.command = command_for_workers(suspect);
}

std::optional<Gap> gap_without_locks(const Case& known, const Environment& environment) {
    const Totals& totals = known.totals();
    const bool has_threads =
        known.run().reading.overview.team > 1 || std::ssize(totals.threads) > totals.ranks;
    if (!has_threads || environment.records_runtimes() || totals.has(Role::Lock) ||
        totals.has(Role::Barrier)) {
        return std::nullopt;
    }
    return Gap{{},
               "The run has no waits for locks.",
               "If the program takes any, record with --locks or --openmp."};
}

} // namespace

void add_lock_contention(Catalogue& catalogue) {
    catalogue.add(Detector{.fault = "lock-contention",
                           .method = "LockContention",
                           .account = [](const Case& known) { return known.waiting().locks; },
                           .describe = describe_contention,
                           .gap = gap_without_locks,
                           .series = Detector::Series::Duration,
                           .explains = {"load-imbalance", "poor-scaling"}});
}

} // namespace stepprof::diagnosis
