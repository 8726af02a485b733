// The program waits for its files: through the number of calls, or through the amount of data.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// The I/O of one region.
struct Files {
    std::map<ThreadKey, double> times; ///< With that of their timers.
    Moved moved;
    std::pair<Nanoseconds, PathId> costliest{-1, model::kEmptyPath};

    [[nodiscard]] Time most() const {
        Time time = 0;
        for (const auto& [thread, own] : times) {
            time = std::max(time, own);
        }
        return time;
    }

    /// A few small calls that are slow would not be helped by a buffer.
    [[nodiscard]] bool are_small(const Thresholds& thresholds) const {
        constexpr double many = 100;
        return moved.calls >= many && moved.bytes < thresholds.small_io * moved.calls;
    }
};

/// A thread that only writes in the background holds nobody up.
std::set<ThreadKey> foreground_of(const Observation& run) {
    std::set<ThreadKey> threads;
    for (const auto& [key, costs] : run.totals.threads) {
        if (key.thread == 0) {
            threads.insert(key);
        }
    }
    for (const Crew& crew : run.crews) {
        threads.insert(crew.members.begin(), crew.members.end());
    }
    return threads;
}

/// By region. Calls outside every region go together, under the costliest of them.
std::map<PathId, Files> files_of(const Observation& run) {
    const Totals& totals = run.totals;
    const std::set<ThreadKey> foreground = foreground_of(run);
    std::map<PathId, Files> regions;
    for (PathId call = 1; call < totals.size(); ++call) {
        if (totals.role(call) != Role::Io) {
            continue;
        }
        const PathId region = totals.region_of(call);
        Files& files = regions[region != call ? region : model::kEmptyPath];
        for (const ThreadKey& thread : foreground) {
            const Costs& costs = totals.threads.at(thread);
            files.times[thread] += static_cast<Time>(costs[call].time) +
                                   static_cast<Time>(costs[call].calls) * costs.timer_cost;
        }
        if (const auto moved = totals.moved.find(call); moved != totals.moved.end()) {
            files.moved = {files.moved.calls + moved->second.calls,
                           files.moved.bytes + moved->second.bytes};
        }
        files.costliest = std::max(files.costliest, {totals.most_in(call), call});
    }
    if (auto outside = regions.extract(model::kEmptyPath)) {
        outside.key() = outside.mapped().costliest.second;
        regions.insert(std::move(outside));
    }
    for (auto& [region, files] : regions) {
        std::erase_if(files.times, [](const auto& thread) { return thread.second == 0; });
    }
    return regions;
}

Account io_account(const Case& known, bool small) {
    Account account;
    for (const auto& [region, files] : files_of(known.run())) {
        if (files.are_small(known.thresholds()) == small) {
            const bool by_threads =
                std::any_of(files.times.begin(), files.times.end(),
                            [](const auto& one) { return one.first.thread != 0; });
            account.charge({region, {}, by_threads, files.most()}, files.times);
        }
    }
    return small || account.time() >= known.thresholds().io * known.elapsed() ? account : Account{};
}

void describe_io(const Suspect& suspect, Finding& finding, bool small) {
    const Totals& totals = suspect.known.totals();
    const Files files = files_of(suspect.known.run()).at(suspect.path);
    const auto calls = static_cast<std::int64_t>(files.moved.calls);
    const std::string size = format_bytes(
        static_cast<std::int64_t>(files.moved.bytes / std::max(files.moved.calls, 1.0)));
    finding.statement =
        sentence(suspect,
                 fmt::format("{} {} on I/O{} in {}", culprits(suspect).does("spend"),
                             duration(files.most()), small ? " of " + size + " a call" : "",
                             place(totals, suspect.path))) +
        victims_sentence(suspect, culprits(suspect).is_plural ? "them" : "it");
    add_waiting_evidence(suspect, finding);
    finding.evidence.push_back(
        fmt::format("The costliest call is {}, with {}.", place(totals, files.costliest.second),
                    time_and_share(static_cast<Time>(files.costliest.first), suspect.known)));
    if (calls > 0) {
        finding.evidence.push_back(
            fmt::format("Its {} have moved {} in all.", counted(calls, "call"),
                        format_bytes(static_cast<std::int64_t>(files.moved.bytes))));
    }
    finding.remedy = small ? "Buffering" : "Hiding the I/O";
    finding.advice =
        small ? "Collect the data in memory and move it in large blocks, with no flush in between."
              : "Move less data or do so less often, or do it in the background while the work "
                "goes on.";
    finding.command = command_for(suspect, "report");
}

Detector io_detector(std::string fault, std::string method, bool small) {
    return {.fault = std::move(fault),
            .method = std::move(method),
            .account = [small](const Case& known) { return io_account(known, small); },
            .describe = [small](const Suspect& suspect,
                                Finding& finding) { describe_io(suspect, finding, small); },
            .gap = gap_without_io,
            .series = Detector::Series::Duration,
            .has_victims = true,
            .explains = {"load-imbalance", "late-sender", "late-receiver", "serialization",
                         "poor-scaling", "profiler-overhead"}};
}

} // namespace

void add_input_output(Catalogue& catalogue) {
    catalogue.add(io_detector("io-bound", "IoTime", false));
    catalogue.add(io_detector("small-io", "SmallIo", true));
}

} // namespace stepprof::diagnosis
