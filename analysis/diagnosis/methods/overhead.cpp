// The timers themselves take the time.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::diagnosis {
namespace {

/// The longest that a thread has waited for room in the run's own trace, shared among its calls.
Time stalls_for(PathId path, const Case& known) {
    if (!known.run().source.is_traced || known.traced() == nullptr ||
        known.traced_run() != known.run().source.name) {
        return 0;
    }
    Time most = 0;
    for (const auto& [key, time] : known.traced()->stalls) {
        if (const auto thread = known.totals().threads.find(key);
            thread != known.totals().threads.end()) {
            std::int64_t calls = 0;
            for (const Cost& cost : thread->second.paths) {
                calls += cost.calls;
            }
            most = std::max(most, time * ratio(thread->second[path].calls, calls));
        }
    }
    return most;
}

/// The profile knows which calls the budget has thinned, and what those cost.
Account overhead_account(const Case& known) {
    const Totals& totals = known.totals();
    const analysis::Profile& profile = known.run().reading.profile;
    Account account;
    for (const analysis::Row& row : profile.sections.front().rows) {
        constexpr double least_share = 1e-4;
        const bool matters = static_cast<Time>(row.cost_of_calls) > least_share * known.elapsed();
        const auto path = matters ? totals.find(profile.paths.names(row.path)) : std::nullopt;
        // A rank that polls would be waiting anyway.
        if (!path || totals.role(*path) == Role::Mpi || row.calls == 0) {
            continue;
        }
        std::map<ThreadKey, double> calls;
        std::int64_t most = 0;
        for (const auto& [key, costs] : totals.threads) {
            calls[key] = static_cast<double>(costs[*path].calls);
            most = std::max(most, costs[*path].calls);
        }
        const Time timers = static_cast<Time>(row.cost_of_calls) * ratio(most, row.calls);
        account.charge({*path, {}, false, timers + stalls_for(*path, known)}, calls);
    }
    return account;
}

void describe_overhead(const Suspect& suspect, Finding& finding) {
    const Totals& totals = suspect.known.totals();
    Cost all;
    for (const auto& [key, costs] : totals.threads) {
        all.calls += costs[suspect.path].calls;
        all.time += costs[suspect.path].time;
    }
    finding.statement =
        sentence(suspect, fmt::format("the timers of {} take {}", place(totals, suspect.path),
                                      duration(suspect.account.by_path().front().second)));
    finding.evidence.push_back(fmt::format("It has {}, of {} each.", counted(all.calls, "call"),
                                           duration(ratio(all.time, all.calls))));
    finding.evidence.push_back("The calibrated cost of a timed call is " +
                               duration(totals.threads.begin()->second.timer_cost) + ".");
    if (const Time stalls = stalls_for(suspect.path, suspect.known); stalls > 0) {
        finding.evidence.push_back("Its events have filled the trace's buffer, with stalls of " +
                                   duration(stalls) + ".");
    }
    finding.remedy = "Not timing it";
    finding.advice = "Leave it out with --exclude-name or a selection, or record with --budget 2%. "
                     "The program loses this time only while it is profiled.";
    finding.command =
        printable(shell_command({"stepprof", "select", suspect.known.run().source.name}));
}

std::optional<Gap> gap_without_timer_cost(const Case& known, const Environment& /*environment*/) {
    if (known.run().reading.profile.has_timer_cost) {
        return std::nullopt;
    }
    return Gap{{},
               "The profile does not tell what its timers cost.",
               "Record the program with stepprof run."};
}

std::optional<Experiment::Kind> trace_if_recorded(const Case& known) {
    return known.run().source.is_traced ? std::optional{Experiment::Kind::Trace} : std::nullopt;
}

} // namespace

void add_overhead(Catalogue& catalogue) {
    catalogue.add(
        Detector{.fault = "profiler-overhead",
                 .method = "Overhead",
                 .account = overhead_account,
                 .describe = describe_overhead,
                 .gap = gap_without_timer_cost,
                 .wants = trace_if_recorded,
                 .explains = {"load-imbalance", "late-sender", "late-receiver", "serialization"}});
}

} // namespace stepprof::diagnosis
