#include "analysis/render/proposal.hpp"

#include "analysis/render/json_values.hpp"
#include "utils/base/filter.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

Json proposal_row(const analysis::Proposal::Function& function) {
    return {{"name", function.name},
            {"calls", function.calls},
            {"mean_ns", function.mean},
            {"saved_ns", or_null(function.cost)}};
}

} // namespace

std::string proposal_summary(const analysis::Proposal& proposal) {
    const std::string terms =
        fmt::format("{} or more calls of under {}", format_count(proposal.terms.least_calls),
                    format_duration(proposal.terms.longest_mean));
    if (proposal.functions.empty()) {
        return "no named function has " + terms;
    }
    std::string text =
        fmt::format("leaving out {} with {} saves {} of {} calls",
                    counted(std::ssize(proposal.functions), "function"), terms,
                    format_count(proposal.calls_saved), format_count(proposal.calls));
    if (proposal.time_saved) {
        text += fmt::format(" and about {} of timers, {} of the run",
                            format_duration(*proposal.time_saved),
                            format_percent(ratio(*proposal.time_saved, proposal.time)));
    }
    return text;
}

std::string proposal_toml(const analysis::Proposal& proposal) {
    std::string text = "# For stepprof cc --select and stepprof run --select:\n# " +
                       proposal_summary(proposal) + ".\n\n[exclude]\nname = [\n";
    for (const analysis::Proposal::Function& function : proposal.functions) {
        // A printable text is written the same way in JSON and in TOML.
        text += fmt::format("    {}, # {} of {}{}\n", Json(literal_pattern(function.name)).dump(),
                            counted(function.calls, "call"), format_duration(function.mean),
                            function.cost ? ", saves " + format_duration(*function.cost) : "");
    }
    return text + "]\n";
}

Document proposal_document(const analysis::Proposal& proposal) {
    const auto rows = [&proposal](const Document::TakeRow& take) {
        for (const analysis::Proposal::Function& function : proposal.functions) {
            take(proposal_row(function));
        }
    };
    return {{{"rows", nullptr},
             {"calls", proposal.calls},
             {"saved_calls", proposal.calls_saved},
             {"time_ns", proposal.time},
             {"saved_ns", or_null(proposal.time_saved)}},
            rows,
            proposal_row({})};
}

} // namespace stepprof::render
