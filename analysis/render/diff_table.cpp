#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stepprof::render {
namespace {

using analysis::Diff;
using analysis::DiffRow;
using analysis::DiffSection;
using Kind = Column::Kind;

constexpr std::size_t kBarWidth = 8;

std::string with_sign(std::int64_t change, const std::string& text) {
    return change > 0 ? "+" + text : text;
}

std::string relative_change(Nanoseconds before, Nanoseconds after) {
    const Nanoseconds change = after - before;
    if (before > 0 && after / before >= 10) {
        return "×" + format_count(std::llround(ratio(after, before)));
    }
    return before > 0 ? with_sign(change, format_percent(ratio(change, before))) : "";
}

std::string side_line(std::string_view name, const Diff::Origin& side, bool per_step,
                      const Terminal& terminal) {
    std::vector<std::string> facts;
    if (side.runs > 1) {
        facts.push_back("median of " + counted(side.runs, "run"));
    }
    if (per_step) {
        facts.push_back(counted(side.steps, "step"));
    }
    const std::string line = fmt::format("{:8}{}{}", name, printable(side.label),
                                         facts.empty() ? "" : " (" + joined(facts, ", ") + ")");
    return elided(line, terminal.width) + "\n";
}

std::string section_title(const Diff& diff, const DiffSection& section) {
    std::string title =
        fmt::format("{}{}: {} → {}", diff.by_phase ? phase_name(section.phase) : "elapsed",
                    diff.per_step ? " per step" : "", duration_cell(section.elapsed_before).text,
                    duration_cell(section.elapsed_after).text);
    if (section.elapsed_before && *section.elapsed_before > 0 && section.elapsed_after) {
        title += " (" + relative_change(*section.elapsed_before, *section.elapsed_after) + ")";
    }
    return title;
}

/// The change that a row's bar shows. Idle time gets none.
Nanoseconds weight_of(const DiffRow& row, const DiffSection& section) {
    return section.has_workers && row.path.empty() ? 0 : std::abs(row.change());
}

std::vector<Cell> cells_of(const DiffRow& row, double weight) {
    std::vector<std::string> names(row.path.size());
    std::transform(row.path.begin(), row.path.end(), names.begin(), region_name);
    const auto time = [](const std::optional<analysis::Cost>& cost) {
        return duration_cell(cost ? std::optional{cost->exclusive} : std::nullopt);
    };
    const Nanoseconds change = row.change();
    const Style style = change > 0 ? Style::Bad : Style::Good;

    std::string relative{word_for(row.verdict())};
    std::string calls =
        format_number(row.after.value_or(row.before.value_or(analysis::Cost{})).calls);
    if (row.before && row.after) {
        relative = relative_change(row.before->exclusive, row.after->exclusive);
        if (row.before->calls != row.after->calls) {
            calls = format_number(row.before->calls) + " → " + calls;
        }
    }
    return {
        names.empty() ? Cell{std::string{kOutsideRegions}, Style::Dim} : Cell{joined(names, " / ")},
        time(row.before),
        time(row.after),
        {with_sign(change, format_duration(change)), style},
        {relative, style},
        {bar(weight, kBarWidth), style},
        {names.empty() ? "" : calls},
    };
}

} // namespace

std::string diff_table(const Diff& diff, std::size_t hidden_rows, const Terminal& terminal) {
    // One scale for all phases, so that noise in a short one does not look like a finding.
    Nanoseconds largest = 0;
    for (const DiffSection& section : diff.sections) {
        for (const DiffRow& row : section.rows) {
            largest = std::max(largest, weight_of(row, section));
        }
    }

    std::string text = side_line("before", diff.before, diff.per_step, terminal) +
                       side_line("after", diff.after, diff.per_step, terminal);
    for (const DiffSection& section : diff.sections) {
        Table table{{{"region", Kind::Path},
                     {"before", Kind::Number},
                     {"after", Kind::Number},
                     {"change", Kind::Number},
                     {"", Kind::Number},
                     {"", Kind::Text, 1},
                     {"calls", Kind::Number, 2}}};
        for (const DiffRow& row : section.rows) {
            table.add(cells_of(row, ratio(weight_of(row, section), largest)));
        }
        text += "\n" + terminal.paragraph(section_title(diff, section), Style::Bold) +
                table.render(terminal);
    }
    const std::string legend = fmt::format(
        "Times are exclusive{}, summed over threads and averaged over ranks. The changes have not "
        "been tested against noise.",
        diff.per_step ? ", per step" : "");
    return text + "\n" + terminal.paragraph(legend, Style::Dim) +
           hidden_rows_note(hidden_rows, terminal);
}

} // namespace stepprof::render
