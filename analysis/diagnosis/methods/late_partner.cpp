// One end of a message does other work first, and the other end waits.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

namespace stepprof::diagnosis {
namespace {

void describe_lateness(const Suspect& suspect, Finding& finding, const std::string& verb) {
    const Totals& totals = suspect.known.totals();
    const Subject who = culprits(suspect);
    const std::string where = place(totals, suspect.path);
    finding.statement =
        sentence(suspect,
                 fmt::format("{} {} before {}", who.does("run"), where,
                             Subject{who.is_plural ? "they" : "it", who.is_plural}.does(verb))) +
        victims_sentence(suspect, who.is_plural ? "them" : "it");
    add_waiting_evidence(suspect, finding);
    finding.evidence.push_back(
        capitalised(fmt::format("{} {} in {}, which those who wait do not run.", who.does("spend"),
                                duration(static_cast<Time>(totals.most_in(suspect.path))), where)));
    finding.remedy = "Taking that work out of their way";
    finding.command =
        suspect.known.trace() != nullptr
            ? printable(shell_command({"stepprof", "waits", suspect.known.traced_run()}))
            : command_for_workers(suspect);
}

void describe_late_sender(const Suspect& suspect, Finding& finding) {
    describe_lateness(suspect, finding, "send");
    finding.advice = "Send first and do this work afterwards. If the message needs it, make it "
                     "shorter, or give the receivers something to do meanwhile with MPI_Irecv.";
}

void describe_late_receiver(const Suspect& suspect, Finding& finding) {
    describe_lateness(suspect, finding, "receive");
    finding.advice = "Post the receive before this work, with MPI_Irecv, or let the sender go on "
                     "with MPI_Isend.";
}

std::optional<Gap> gap_without_partners(const Case& known, const Environment& environment) {
    const std::optional<Gap> gap = gap_without_mpi(known, environment);
    return gap ? gap : gap_without_ranks(known);
}

} // namespace

void add_late_partner(Catalogue& catalogue) {
    Detector detector{.fault = "late-sender",
                      .method = "LateSender",
                      .account = [](const Case& known) { return known.waiting().late_sender; },
                      .describe = describe_late_sender,
                      .gap = gap_without_partners,
                      .wants = trace_if_ranks_wait,
                      .series = Detector::Series::Duration,
                      .has_victims = true,
                      .explains = {"poor-scaling"}};
    catalogue.add(detector);
    detector.fault = "late-receiver";
    detector.method = "LateReceiver";
    detector.account = [](const Case& known) { return known.waiting().late_receiver; };
    detector.describe = describe_late_receiver;
    catalogue.add(detector);
}

} // namespace stepprof::diagnosis
