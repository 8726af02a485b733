#include "analysis/render/cells.hpp"
#include "analysis/render/diff_wording.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Diff;
using analysis::DiffRow;
using analysis::DiffSection;
using Kind = Column::Kind;

/// The change that a row's bar shows. Idle time gets none.
double weight_of(const DiffRow& row) {
    return row.idle ? 0 : std::abs(row.change());
}

std::string diff_heading(const Diff& diff, const Terminal& terminal) {
    constexpr std::size_t most_facts = 8;
    std::vector<std::string> lines{"before  " + describe_side(diff, diff.before),
                                   "after   " + describe_side(diff, diff.after)};
    const std::size_t shown = std::min(diff.facts.size(), most_facts);
    for (const auto& [key, before, after] : std::span{diff.facts}.first(shown)) {
        lines.push_back(fmt::format("{:8}{}: {} → {}", lines.size() == 2 ? "differs" : "",
                                    printable(key), describe_values(before),
                                    describe_values(after)));
    }
    if (shown < diff.facts.size()) {
        lines.push_back(fmt::format("{:8}and {} more, in the JSON", "", diff.facts.size() - shown));
    }
    std::string text;
    for (const std::string& line : lines) {
        text += elided(line, terminal.width) + "\n";
    }
    return text;
}

} // namespace

std::string diff_table(const Diff& diff, std::size_t hidden_rows, const Terminal& terminal) {
    // One scale for all phases, so that noise in a short one does not look like a finding.
    double largest = std::numeric_limits<double>::min();
    for (const DiffSection& section : diff.sections) {
        for (const DiffRow& row : section.rows) {
            largest = std::max(largest, weight_of(row));
        }
    }

    std::string text = diff_heading(diff, terminal);
    if (diff.by_phase) {
        text += "\n" + terminal.paragraph(describe_total(diff, diff.whole), Style::Bold);
    }
    for (const DiffSection& section : diff.sections) {
        Table table{{{"region", Kind::Path},
                     {"before", Kind::Number},
                     {"after", Kind::Number},
                     {"change", Kind::Number, 2},
                     {"", Kind::Number},
                     {"95% interval", Kind::Number, 1},
                     {"verdict", Kind::Text},
                     {"", Kind::Text, 5},
                     {"mostly", Kind::Text, 3},
                     {"calls", Kind::Number, 4},
                     {"per call", Kind::Number, 6}}};
        for (const DiffRow& row : section.rows) {
            const DiffCells cells = diff_cells(diff, row);
            table.add({path_cell(row.path),
                       {cells.before},
                       {cells.after},
                       {cells.change, cells.style},
                       {cells.relative, cells.style},
                       {cells.interval},
                       {cells.verdict, cells.style},
                       {bar(weight_of(row) / largest, kBarWidth), cells.style},
                       {cells.changed},
                       {cells.calls},
                       {cells.per_call}});
        }
        text += "\n" + terminal.paragraph(describe_total(diff, section), Style::Bold) +
                table.render(terminal);
    }
    text += "\n" + terminal.paragraph(diff_legend(diff), Style::Dim) +
            hidden_rows_note(hidden_rows, terminal);
    if (diff.options.fail_above) {
        const bool passed = diff.gate.outcome == analysis::Outcome::Pass;
        text += "\n" + terminal.paragraph(describe_gate(diff), passed ? Style::Good : Style::Bad);
    }
    return text;
}

} // namespace stepprof::render
