// Work is done by one worker at a time.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"

#include <fmt/format.h>

namespace stepprof::diagnosis {
namespace {

void describe_serialization(const Suspect& suspect, Finding& finding) {
    const Totals& totals = suspect.known.totals();
    const Subject who = culprits(suspect);
    const std::string where = place(totals, suspect.path);
    const std::string time = duration(static_cast<Time>(totals.most_in(suspect.path)));
    add_waiting_evidence(suspect, finding);
    finding.command = command_for_workers(suspect);
    if (2 * suspect.account.share_of(Manner::Chain) > 1) {
        finding.statement =
            sentence(suspect, who.does("run") + " " + where + " one after another") +
            victims_sentence(suspect, "their turn");
        finding.evidence.push_back(
            fmt::format("Each spends up to {} in it, and waits {} for the others to do the same.",
                        time, duration(suspect.account.time())));
        finding.remedy = "Running it at the same time";
        finding.advice = "Break the dependence on the one before, or pass the work on in smaller "
                         "pieces so that the stages overlap.";
        finding.command = suspect.component.threads.empty() ? command_for(suspect, "efficiency")
                                                            : finding.command;
    } else if (2 * suspect.account.share_of(Manner::Server) > 1) {
        finding.statement =
            sentence(suspect,
                     who.does("serve") + " the others' requests one at a time, in " + where) +
            victims_sentence(suspect, "it");
        finding.evidence.push_back("It spends " + time +
                                   " there, in one call for each request that it receives.");
        finding.remedy = "Ending the queue";
        finding.advice =
            "Spread the requests over more servers, or let the clients do this work themselves.";
    } else {
        const bool moves = 2 * suspect.account.share_of(Manner::Moving) > 1;
        finding.statement =
            sentence(suspect, (moves ? "in each step one of " + who.words + " runs "
                                     : "only " + who.does("run") + " ") +
                                  where + (moves ? " alone" : "")) +
            (suspect.component.threads.empty() ? victims_sentence(suspect, "it")
                                               : " The other threads are idle meanwhile.");
        finding.evidence.push_back(moves ? "The busiest of each step has all the time there."
                                         : "It spends " + time +
                                               " there, and no other worker spends any.");
        finding.remedy = "Sharing it among all";
        finding.advice =
            "Make this section parallel, or overlap it with work that does not need it.";
    }
}

std::optional<Gap> gap_in_teams(const Case& known, const Environment& /*environment*/) {
    const Account& maybe = known.waiting().maybe_serial;
    if (maybe.time() <
        std::max(known.thresholds().unexplained * known.elapsed(), known.thresholds().least_time)) {
        return gap_without_ranks(known);
    }
    return Gap{{},
               "Only one thread is seen in " +
                   place(known.totals(), maybe.by_path().front().first) +
                   ", and it is not known whether the others are idle or work unrecorded.",
               "Record with --openmp."};
}

} // namespace

void add_serialization(Catalogue& catalogue) {
    catalogue.add(
        Detector{.fault = "serialization",
                 .method = "SerialWork",
                 .account = [](const Case& known) { return known.waiting().serialization; },
                 .describe = describe_serialization,
                 .gap = gap_in_teams,
                 .wants = trace_if_ranks_wait,
                 .series = Detector::Series::Duration,
                 .has_victims = true,
                 .explains = {"poor-scaling"}});
}

} // namespace stepprof::diagnosis
