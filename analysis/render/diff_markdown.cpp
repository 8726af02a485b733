#include "analysis/render/cells.hpp"
#include "analysis/render/diff_wording.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

/// Printable text that can start no markup, link or mention.
std::string markdown_text(std::string_view text) {
    constexpr std::string_view special = "\\`*_[]<>|~&$";
    std::string result;
    for (const char letter : text) {
        result.append(special.find(letter) != std::string_view::npos ? "\\" : "").push_back(letter);
        // No escape keeps a forge from notifying @name or linking #12, but an invisible joiner
        // does.
        result += letter == '@' || letter == '#' ? "&#8288;" : "";
    }
    return result;
}

std::string markdown_row(const std::vector<std::string>& cells, std::string_view emphasis = "") {
    std::string line = "|";
    for (const std::string& cell : cells) {
        const std::string_view mark = cell.empty() ? "" : emphasis;
        line += fmt::format(" {}{}{} |", mark, markdown_text(cell), mark);
    }
    return line + "\n";
}

} // namespace

std::string diff_markdown(const analysis::Diff& diff, std::size_t hidden_rows) {
    std::string text = fmt::format("### {} → {}\n", markdown_text(describe_side(diff, diff.before)),
                                   markdown_text(describe_side(diff, diff.after)));
    if (diff.options.fail_above) {
        text += "\n**" + markdown_text(describe_gate(diff)) + "**\n";
    }
    if (diff.by_phase) {
        text += "\n" + markdown_text(describe_total(diff, diff.whole)) + "\n";
    }
    for (const analysis::DiffSection& section : diff.sections) {
        text += "\n#### " + markdown_text(describe_total(diff, section)) + "\n\n" +
                markdown_row({"Region", "Before", "After", "Change", "95% interval", "Verdict",
                              "Mostly", "Calls"}) +
                "|---|--:|--:|--:|--:|---|---|--:|\n";
        for (const analysis::DiffRow& row : section.rows) {
            const DiffCells cells = diff_cells(diff, row);
            const bool slower = row.judgement.verdict == analysis::Verdict::Slower;
            text += markdown_row({path_name(row.path), cells.before, cells.after, cells.relative,
                                  cells.interval, cells.verdict, cells.changed, cells.calls},
                                 slower ? "**" : "");
        }
    }
    if (!diff.facts.empty()) {
        text += "\n" + markdown_row({"Differs", "Before", "After"}) + "|---|---|---|\n";
    }
    for (const auto& [key, before, after] : diff.facts) {
        text += markdown_row({printable(key), describe_values(before), describe_values(after)});
    }
    return text + "\n" + markdown_text(diff_legend(diff)) + "\n" +
           hidden_rows_note(hidden_rows, {});
}

} // namespace stepprof::render
