#include "analysis/render/cells.hpp"
#include "analysis/render/report_parts.hpp"
#include "analysis/render/tables.hpp"
#include "dump/model/words.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Profile;
using analysis::Row;
using analysis::Section;

std::string resident_memory(std::int64_t bytes) {
    return format_bytes(bytes) + " resident";
}

std::string run_heading(const analysis::Reading& reading, const Terminal& terminal) {
    const analysis::Overview& overview = reading.overview;
    std::vector<std::string> facts{overview.measured.times ? format_duration(overview.elapsed)
                                                           : "no times"};
    if (overview.ranks > 1) {
        facts.push_back(counted(overview.ranks, "rank"));
    }
    if (overview.ranks == 1 || overview.threads > overview.ranks) {
        facts.push_back(counted(overview.threads, "thread"));
    }
    if (overview.intervals > 0) {
        facts.push_back(counted(overview.intervals, "interval"));
    }
    std::optional<std::int64_t> resident;
    for (const Section& section : reading.profile.sections) {
        resident = std::max(resident, section.resident);
    }
    if (resident) {
        facts.push_back("up to " + resident_memory(*resident));
    }
    facts.push_back(state_of(overview));
    if (overview.reduced.kind != Reduction::None) {
        facts.push_back(
            fmt::format("reduced to {} with exact totals", model::word_for(overview.reduced.kind)));
    }
    if (!overview.warnings.empty()) {
        facts.push_back(counted(std::ssize(overview.warnings), "warning") + " (see stepprof info)");
    }
    const std::string command = overview.first ? printable(overview.first->command) : "";
    return (command.empty()
                ? ""
                : terminal.styled(elided(command, terminal.width), Style::Bold) + "\n") +
           terminal.paragraph(joined(facts, ", "));
}

/// Empty for the one section of an ungrouped profile.
std::string section_title(const Section& section, const analysis::Grouping& by) {
    const analysis::Group& group = section.group;
    std::vector<std::string> parts;
    if (by.interval || by.tick) {
        parts.push_back(fmt::format("{} {}", by.tick ? "tick" : "interval", group.index));
    }
    if (by.phase) {
        parts.push_back(phase_name(group.phase));
    }
    if (group.step) {
        parts.push_back(fmt::format("step {}", *group.step));
    }
    if (by.rank) {
        parts.push_back(fmt::format("rank {}", group.rank));
    }
    if (by.process) {
        parts.push_back(fmt::format("process {}", group.process));
    }
    if (by.thread) {
        parts.push_back(fmt::format("thread {}", group.thread));
    }
    return joined(parts, ", ");
}

std::vector<std::string> notes_on_estimates(const Profile& profile) {
    bool thinned = false;
    bool sampled = false;
    for (const Section& section : profile.sections) {
        sampled |= section.sampled > 0;
        thinned |= std::any_of(section.rows.begin(), section.rows.end(),
                               [](const Row& row) { return row.basis == Row::Basis::Thinned; });
    }
    std::vector<std::string> sentences;
    if (thinned) {
        sentences.emplace_back("~ marks an estimate: within the budget, all calls were counted and "
                               "a random few timed.");
    }
    if (sampled && profile.query.sampled) {
        sentences.emplace_back("Rows with ~ and no calls come from sampling, and their share is of "
                               "the sampled CPU time.");
    } else if (sampled) {
        sentences.emplace_back(
            profile.query.flat
                ? "Sampled functions have no threads or callers, so they are not shown."
                : "--flat shows the functions that sampling has found.");
    }
    return sentences;
}

std::optional<std::string> note_on_reduction(const Profile& profile) {
    for (const Section& section : profile.sections) {
        for (const Row& row : section.rows) {
            if (!row.over_ranks.known) {
                return "Nodes keep the spread over ranks only by call path, for one interval or a "
                       "whole run that has ended; where it is -, the mean stands in for max.";
            }
            if (row.over_ranks.error > 0) {
                return "~ marks what is taken from the mean of a rank's class.";
            }
        }
    }
    return std::nullopt;
}

std::string report_legend(const Profile& profile, Over over, bool has_metrics,
                          const Terminal& terminal) {
    std::vector<std::string> sentences = notes_on_estimates(profile);
    if (auto note = note_on_reduction(profile)) {
        sentences.push_back(std::move(*note));
    }
    if (profile.query.callers) {
        sentences.emplace_back("Under each region are its callers, with the region's figures for "
                               "the calls that came that way.");
    }
    if (profile.query.compensate) {
        sentences.emplace_back("The timers' calibrated cost has been taken out of the totals.");
    }
    if (over == Over::Threads) {
        sentences.emplace_back(
            "Calls, total and self are sums over threads; mean and max are totals per thread.");
    } else if (over == Over::Ranks) {
        sentences.emplace_back(
            "Calls, total and self are sums over ranks; min, mean and max are totals per rank, of "
            "its slowest thread. Imbalance is how far max is above the mean.");
    }
    if (over != Over::Nothing) {
        sentences.emplace_back(profile.query.flat ? "Share is self over all the work."
                                                  : "Share is max over the elapsed time.");
    }
    if (!profile.counters.empty() || has_metrics) {
        sentences.push_back(fmt::format("{} are {}; - is not measured.",
                                        has_metrics ? "Metrics and counters" : "Counters",
                                        profile.query.flat ? "exclusive" : "inclusive"));
    }
    return sentences.empty() ? "" : "\n" + terminal.paragraph(joined(sentences, " "), Style::Dim);
}

} // namespace

std::string report_table(const analysis::Reading& reading, std::size_t hidden_rows,
                         const Terminal& terminal, std::span<const analysis::Metric> metrics) {
    const Profile& profile = reading.profile;
    std::string text = run_heading(reading, terminal);
    Over widest = Over::Nothing;
    for (const Section& section : profile.sections) {
        text += "\n";
        std::string title = section_title(section, profile.query.by);
        if (title.empty()) {
            title = printable(format_selection(profile.query.selection));
        }
        if (!title.empty()) {
            title += profile.measured.times ? ": " + format_duration(section.elapsed) : "";
            title += section.steps > 1 ? " in " + counted(section.steps, "step") : "";
            title += section.resident ? ", " + resident_memory(*section.resident) : "";
            text += terminal.paragraph(title, Style::Bold);
        }
        text += regions_table(profile, section, terminal) +
                figures_tables(profile, section, metrics, terminal);
        if (!section.values.empty()) {
            text += "\n" + values_table(section, profile.measured.last_values, terminal);
        }
        widest = std::max(widest, spread_of(section));
    }
    widest = profile.measured.times ? widest : Over::Nothing;
    return text + report_legend(profile, widest, !metrics.empty(), terminal) +
           hidden_rows_note(hidden_rows, terminal);
}

} // namespace stepprof::render
