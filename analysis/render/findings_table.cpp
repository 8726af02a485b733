#include "analysis/diagnosis/wording.hpp"
#include "analysis/render/cells.hpp"
#include "analysis/render/findings.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::render {
namespace {

using diagnosis::Diagnosis;
using diagnosis::Finding;

constexpr std::size_t kIndent = 3;

/// Sentences are hard to read in longer lines.
Terminal for_prose(Terminal terminal) {
    constexpr std::size_t widest = 110;
    terminal.width =
        terminal.width == Terminal{}.width ? terminal.width : std::min(terminal.width, widest);
    return terminal;
}

std::string path_text(const diagnosis::Names& path) {
    constexpr std::size_t widest = 60;
    std::string text =
        path.empty() ? std::string{kOutsideRegions} : diagnosis::short_name(path.back());
    for (std::size_t depth = path.size(); depth > 1; --depth) {
        const std::string longer = diagnosis::short_name(path[depth - 2]) + " / " + text;
        if (longer.size() > widest) {
            return "… / " + text;
        }
        text = longer;
    }
    return text;
}

/// A paragraph whose first line begins with `label`, in the room of its indentation.
std::string labelled(const std::string& label, const std::string& text, const Terminal& terminal) {
    constexpr std::size_t room = kIndent + 8;
    std::string lines = terminal.paragraph(text, Style::Plain, room);
    return lines.replace(kIndent, label.size(), terminal.styled(label, Style::Dim));
}

std::string heading_of(const Finding& finding, const std::string& label, const Terminal& terminal) {
    const std::string cost =
        finding.recoverable
            ? fmt::format(": {} recoverable, {}", format_duration(*finding.recoverable),
                          format_percent(finding.share().value_or(0)))
            : "";
    return terminal.paragraph(fmt::format("{} {} in {}{}", label, printable(finding.fault),
                                          path_text(finding.component.path), cost),
                              Style::Bold) +
           terminal.paragraph(finding.summary(), Style::Plain, kIndent);
}

std::string check_text(const diagnosis::Check& check, const Terminal& terminal) {
    using Verdict = diagnosis::Check::Verdict;
    const Finding& finding = check.finding;
    const std::string gain = fmt::format(
        "the run is {} {}{}", format_duration(std::abs(check.saved)),
        check.saved >= 0 ? "shorter" : "longer",
        finding.recoverable ? ", against " + format_duration(*finding.recoverable) + " foreseen"
                            : "");
    std::string why = (check.left ? "Most of it has gone, " : "It has gone, ") +
                      std::string{check.verdict == Verdict::Confirmed ? "and " : "but "} + gain;
    if (check.verdict == Verdict::Remains) {
        why =
            check.left ? format_duration(*check.left) + " is still recoverable" : "It still holds";
    } else if (check.verdict == Verdict::Untested) {
        why = check.obstacle + "; " + gain;
    }
    return terminal.paragraph(fmt::format("{}: {} in {}. {}.", word_for(check.verdict),
                                          printable(finding.fault),
                                          path_text(finding.component.path), why),
                              check.verdict == Verdict::Confirmed ? Style::Good : Style::Bad);
}

std::string hotspots_table(const Diagnosis& diagnosis, const Terminal& terminal) {
    Table table{{{"hotspot", Column::Kind::Path},
                 {"self"},
                 {"share"},
                 {"sensitivity"},
                 {"lies", Column::Kind::Text}}};
    for (const diagnosis::Hotspot& spot : diagnosis.hotspots) {
        const auto& sensitivity = spot.sensitivity;
        const std::optional<bool> critical =
            sensitivity ? sensitivity->is_critical() : std::nullopt;
        const char* lies = critical.value_or(false) ? "on the critical path" : "in slack";
        table.add({{path_text(spot.path)},
                   {(spot.is_sampled ? "~" : "") + format_duration(spot.time)},
                   {format_percent(ratio(spot.time, diagnosis.elapsed))},
                   {sensitivity
                        ? fmt::format("{:.2f} ± {:.2f}", sensitivity->estimate, sensitivity->error)
                        : ""},
                   {critical ? lies : (sensitivity ? "inconclusive" : "")}});
    }
    return table.render(terminal);
}

std::string gaps_text(const std::vector<diagnosis::Gap>& gaps, const Terminal& terminal) {
    std::string text = terminal.paragraph("Not tested, or only in part:", Style::Bold);
    for (const diagnosis::Gap& gap : gaps) {
        text += terminal.paragraph(gap.text(), Style::Plain, kIndent);
    }
    return text;
}

std::string opening_of(const Diagnosis& diagnosis) {
    const auto count = std::ssize(diagnosis.findings);
    const std::string found = count > 0 ? counted(count, "finding") : "No findings";
    if (diagnosis.is_of_windows) {
        return fmt::format(
            "{} in {}, from its windows; a share is of the latest window that has shown it.", found,
            printable(diagnosis.run));
    }
    return fmt::format("{} in {}: {} on {}{}.", found, printable(diagnosis.run),
                       format_duration(diagnosis.elapsed), counted(diagnosis.ranks, "rank"),
                       diagnosis.is_running ? ", so far" : "");
}

} // namespace

std::string finding_text(const Finding& finding, const std::string& label,
                         const Terminal& terminal) {
    const Terminal prose = for_prose(terminal);
    std::string text = heading_of(finding, label, prose);
    for (const std::string& link : finding.evidence) {
        text += labelled(&link == finding.evidence.data() ? "why" : "", link, prose);
    }
    if (!finding.similar.empty()) {
        constexpr std::size_t most = 4;
        std::vector<std::string> paths(std::min(finding.similar.size(), most));
        std::transform(finding.similar.begin(), finding.similar.begin() + std::ssize(paths),
                       paths.begin(), path_text);
        const std::size_t more = finding.similar.size() - paths.size();
        text += labelled("also",
                         joined(paths, "; ") + (more > 0 ? fmt::format("; and {} more", more) : ""),
                         prose);
    }
    if (!finding.advice.empty()) {
        text += labelled("advice", finding.advice, prose);
    }
    // A command that is broken into lines cannot be copied.
    return text + labelled("see", finding.command, {.colour = terminal.colour});
}

std::string diagnosis_table(const Diagnosis& diagnosis, bool in_full, const Terminal& terminal) {
    const Terminal prose = for_prose(terminal);
    std::vector<std::string> parts;
    if (!diagnosis.checks.empty()) {
        std::string& text = parts.emplace_back(
            prose.paragraph("The findings from before the change:", Style::Bold));
        for (const diagnosis::Check& check : diagnosis.checks) {
            text += check_text(check, prose);
        }
    }
    if (!diagnosis.run.empty()) {
        parts.push_back(prose.paragraph(opening_of(diagnosis)));
    }
    for (std::size_t i = 0; i < diagnosis.findings.size(); ++i) {
        const std::string label = fmt::format("{}.", i + 1);
        parts.push_back(in_full ? finding_text(diagnosis.findings[i], label, terminal)
                                : heading_of(diagnosis.findings[i], label, prose));
    }
    for (const Finding& finding : diagnosis.in_slack) {
        parts.push_back(prose.paragraph("In slack, so no finding: " + finding.statement + " " +
                                            finding.evidence.back(),
                                        Style::Dim));
    }
    if (!diagnosis.hotspots.empty()) {
        parts.push_back(hotspots_table(diagnosis, terminal));
    }
    if (!diagnosis.untested.empty()) {
        parts.push_back(gaps_text(diagnosis.untested, prose));
    }
    if (!diagnosis.commands.empty()) {
        parts.push_back(
            prose.paragraph("Submit these, and run this command again when they have ended:",
                            Style::Bold) +
            joined(diagnosis.commands, "\n") + "\n");
    }
    return joined(parts, "\n");
}

std::string moves_text(const std::vector<diagnosis::Move>& moves, const Terminal& terminal) {
    using Kind = diagnosis::Move::Kind;
    std::string text;
    for (const diagnosis::Move& move : moves) {
        text += std::string(2 * static_cast<std::size_t>(move.depth), ' ');
        text += terminal.styled(move.text, move.kind == Kind::Goal ? Style::Bold : Style::Plain);
        text += move.is_done ? " *" : "";
        text += move.outcome.empty()
                    ? "\n"
                    : "  " + terminal.styled(printable(move.outcome), Style::Dim) + "\n";
    }
    return text;
}

} // namespace stepprof::render
