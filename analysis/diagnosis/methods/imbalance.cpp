// Workers have uneven work in a region that they share.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

struct Spread {
    Time most = 0;
    Time mean = 0;
};

/// Step by step within the component's steps, if it has those, and otherwise period by period.
Spread spread_of(const Suspect& suspect) {
    const Observation& run = suspect.known.run();
    const Component& component = suspect.component;
    Spread spread;
    const auto points = run.course.points.find(suspect.path);
    if ((component.steps || component.phase) && points != run.course.points.end()) {
        for (std::size_t i = 0; i < run.course.steps.size(); ++i) {
            const Step& step = run.course.steps[i];
            if (Selection{component.phase, component.steps, {}}.has_label(step.phase,
                                                                          step.number)) {
                spread = {spread.most + points->second[i].most,
                          spread.mean + points->second[i].mean};
            }
        }
        return spread;
    }
    for (std::size_t i = 0; i < run.crews.size(); ++i) {
        const auto excess = run.course.excesses[i].find(suspect.path);
        if (run.crews[i].of_threads != component.threads.empty() &&
            excess != run.course.excesses[i].end() && excess->second.most > spread.most) {
            const auto running = component.threads.empty()
                                     ? ratio(std::ssize(run.totals.ranks_in(suspect.path)),
                                             std::ssize(run.crews[i].members))
                                     : 1;
            const Time their_mean = excess->second.mean / std::min(running, 1.0);
            const bool differ =
                excess->second.most > (1 + suspect.known.thresholds().uneven) * their_mean;
            spread = {excess->second.most, differ ? their_mean : excess->second.mean};
        }
    }
    return spread;
}

void describe_imbalance(const Suspect& suspect, Finding& finding) {
    const std::string where = place(suspect.known.totals(), suspect.path);
    const std::string worker = suspect.component.threads.empty() ? "rank" : "thread";
    const auto [most, mean] = spread_of(suspect);
    const double factor = mean > 0 ? most / mean : 1;
    add_waiting_evidence(suspect, finding);
    if (2 * suspect.account.share_of(Manner::Moving) > 1) {
        // Where the steps do not show it, the loss is all that is known.
        const Time slowest = std::max(most, mean + suspect.account.time());
        finding.statement =
            sentence(
                suspect,
                fmt::format("a different {} is slowest in {} each time, at {:.1f} times the mean",
                            worker, where, mean > 0 ? slowest / mean : 1)) +
            victims_sentence(suspect, "each other");
        finding.evidence.push_back(
            fmt::format("The {}s' totals there are much alike, but the slowest of each time add up "
                        "to {} against a mean of {}.",
                        worker, duration(slowest), duration(mean)));
        finding.advice =
            "Balance the work as it changes, or meet less often so that the differences "
            "even out. If the work is the same each time, look for noise on the nodes.";
        finding.command = command_for(suspect, "efficiency");
    } else {
        const Subject who = culprits(suspect);
        const bool is_theirs_alone =
            suspect.component.threads.empty() &&
            suspect.known.totals().ranks_in(suspect.path) == suspect.component.ranks;
        finding.statement =
            sentence(suspect,
                     is_theirs_alone
                         ? fmt::format("{} longer than the others, in {}, which they alone run",
                                       who.does("work"), where)
                         : fmt::format("{} {:.1f} times the mean in {}", who.does("spend"), factor,
                                       where)) +
            victims_sentence(suspect, who.is_plural ? "them" : "it");
        finding.evidence.push_back(
            fmt::format("The busiest {} takes {} in {}, against a mean of {}.", worker,
                        duration(most), where, duration(mean)));
        finding.advice =
            "Give the busiest " + worker + " less of this work: weigh the partition by its cost" +
            (worker == "thread" ? ", or schedule the loop dynamically." : ", and not by size.");
        finding.command = command_for_workers(suspect);
    }
    finding.remedy = "Balancing";
}

std::optional<Gap> gap_in_waiting(const Case& known, const Environment& environment) {
    if (auto gap = gap_without_ranks(known)) {
        return gap;
    }
    const Observation& run = known.run();
    if (run.crews.empty() && run.reading.overview.team > 1) {
        return Gap{{},
                   "Only one thread of a process has recorded.",
                   "Record with --openmp, or time regions within the threads."};
    }
    if (run.course.steps.empty() &&
        std::any_of(run.crews.begin(), run.crews.end(),
                    [](const Crew& crew) { return !crew.waits_are_recorded; })) {
        return Gap{{},
                   "With neither steps nor recorded waits, a straggler that moves would not show.",
                   "Call stepprof_dump in each step, or name your barrier's region under waits in "
                   "a file for --knowledge."};
    }
    const Time unexplained = known.waiting().unexplained;
    if (unexplained <
        std::max(known.thresholds().unexplained * known.elapsed(), known.thresholds().least_time)) {
        return std::nullopt;
    }
    std::string remedy = known.trace() == nullptr ? environment.way_to(Experiment::Kind::Trace)
                                                  : "See who waits for whom with stepprof waits.";
    if (run.course.steps.empty() && !run.source.is_imported) {
        remedy += " Steps, from stepprof_dump or --dump-after, show a straggler that moves.";
    }
    return Gap{{},
               "Even the busiest rank waits for " + time_and_share(unexplained, known) +
                   ", and the data do not show why.",
               remedy};
}

} // namespace

void add_imbalance(Catalogue& catalogue) {
    catalogue.add(Detector{.fault = "load-imbalance",
                           .method = "Balance",
                           .account = [](const Case& known) { return known.waiting().imbalance; },
                           .describe = describe_imbalance,
                           .gap = gap_in_waiting,
                           .wants = trace_if_ranks_wait,
                           .series = Detector::Series::Loss,
                           .has_victims = true,
                           .explains = {"poor-scaling"}});
}

} // namespace stepprof::diagnosis
