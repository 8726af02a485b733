// Moving the data takes the time: through the number of messages, or through their size.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// A suspect's path has been charged for one of that size.
const Transfer& transfer_of(const Suspect& suspect, Transfer::Size size) {
    const std::vector<Transfer>& all = suspect.known.waiting().transfers;
    const auto weight = [&](const Transfer& one) {
        return one.region == suspect.path && one.size == size ? one.cost : -1;
    };
    return *std::max_element(
        all.begin(), all.end(),
        [&](const Transfer& left, const Transfer& right) { return weight(left) < weight(right); });
}

void describe_transfer(const Suspect& suspect, const Transfer& transfer, Finding& finding) {
    const Totals& totals = suspect.known.totals();
    const auto [messages, bytes] = transfer.volume;
    const std::string what = transfer.is_collective ? "collective call" : "message";
    finding.statement = sentence(
        suspect,
        fmt::format("{} on {}s of {} in {}",
                    culprits(suspect).does("spend") + " " + duration(suspect.account.time()), what,
                    format_bytes(bytes / std::max<std::int64_t>(messages, 1)),
                    place(totals, suspect.path)));
    const Exchange& exchange = totals.exchanges.at({transfer.call, transfer.rank});
    const SyncObject call{
        totals.paths.names(transfer.call), exchange.site, {transfer.rank}, transfer.time};
    finding.component.object = call;
    finding.evidence.push_back(
        fmt::format("Rank {} has {} there, of {} in all, and spends {} on them, most of it in {}.",
                    transfer.rank, counted(messages, what), format_bytes(bytes),
                    duration(transfer.time), place(call)));
    finding.evidence.emplace_back(
        "No rank is behind with its work meanwhile, so the time is that of the transfer.");
    finding.command = command_for(suspect, "comm", {"--by", "size"});
}

void describe_small_messages(const Suspect& suspect, Finding& finding) {
    const Transfer& transfer = transfer_of(suspect, Transfer::Size::Small);
    describe_transfer(suspect, transfer, finding);
    finding.evidence.back() = fmt::format(
        "That is {} each, which their size does not explain and a late partner would exceed.",
        duration(transfer.time / static_cast<double>(transfer.volume.messages)));
    finding.remedy = "Combining them";
    finding.advice = transfer.is_collective
                         ? "Put several values into one call, or overlap the calls with work."
                         : "Pack what goes to the same peer into one message.";
}

void describe_large_transfer(const Suspect& suspect, Finding& finding) {
    describe_transfer(suspect, transfer_of(suspect, Transfer::Size::Large), finding);
    finding.remedy = "Hiding the transfer";
    finding.advice = "Send only what has changed or is needed, or overlap the transfer with work.";
}

} // namespace

void add_messages(Catalogue& catalogue) {
    catalogue.add(
        Detector{.fault = "small-messages",
                 .method = "SmallMessages",
                 .account = [](const Case& known) { return known.waiting().small_messages; },
                 .describe = describe_small_messages,
                 .gap = gap_without_sizes,
                 .series = Detector::Series::Duration,
                 .explains = {"profiler-overhead", "poor-scaling"}});
    catalogue.add(
        Detector{.fault = "large-transfer",
                 .method = "LargeTransfer",
                 .account = [](const Case& known) { return known.waiting().large_transfer; },
                 .describe = describe_large_transfer,
                 .gap = gap_without_sizes,
                 .series = Detector::Series::Duration,
                 .explains = {"poor-scaling"}});
}

} // namespace stepprof::diagnosis
