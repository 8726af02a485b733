#include "analysis/render/cells.hpp"
#include "analysis/render/changes_wording.hpp"
#include "analysis/render/tables.hpp"

namespace stepprof::render {
namespace {

std::string outliers_note(const analysis::Changes& changes, const Terminal& terminal) {
    std::vector<std::string> steps;
    steps.reserve(changes.total.patterns.outliers.size());
    for (const std::size_t position : changes.total.patterns.outliers) {
        steps.push_back(fmt::format("{} ({})", describe_step(changes, changes.total, position),
                                    format_duration(std::llround(changes.total.times[position]))));
    }
    return steps.empty()
               ? ""
               : "\n" + terminal.paragraph("Lone slow steps: " + joined(steps, ", ") + ".");
}

} // namespace

std::string changes_table(const analysis::Changes& changes, std::size_t hidden_rows,
                          const Terminal& terminal) {
    using Kind = Column::Kind;
    constexpr std::size_t spark_width = 20;
    const std::string unit = changes.ticks ? "tick" : "step";
    Table table{{{"region", Kind::Path},
                 {"change", Kind::Text},
                 {"before", Kind::Number, 1},
                 {"after", Kind::Number, 1},
                 {""},
                 {"in all", Kind::Number, 3},
                 {"over " + unit + "s", Kind::Text, 2}}};
    const auto add = [&](const Cell& name, const analysis::ChangedSeries& series) {
        const auto time = [](double nanoseconds) {
            return format_duration(std::llround(nanoseconds));
        };
        for (const analysis::Pattern& pattern : series.patterns.found) {
            const bool first = &pattern == &series.patterns.found.front();
            const Style style = pattern.after > pattern.before ? Style::Bad : Style::Good;
            table.add(
                {first ? name : Cell{},
                 {describe_pattern(changes, series, pattern), style},
                 {time(pattern.before)},
                 {time(pattern.after)},
                 {pattern.before > 0 ? format_ratio(pattern.after / pattern.before) : "", style},
                 {(pattern.added > 0 ? "+" : "") + time(pattern.added)},
                 {first ? sparkline(series.times, spark_width) : "", Style::Accent}});
        }
    };
    add({std::string{kWholeStep}, Style::Bold}, changes.total);
    for (const analysis::ChangedSeries& row : changes.rows) {
        add(path_cell(row.path), row);
    }

    const bool none = changes.rows.empty() && changes.total.patterns.found.empty();
    const std::string legend = fmt::format(
        "Looked for changes of at least {:g}% over {}, in the {} with at least 1% of the time. "
        "Times are exclusive, per {}, summed over threads and averaged over ranks.{}",
        100 * changes.least_change, counted(std::ssize(changes.steps), unit),
        counted(changes.examined, "region"), unit,
        changes.numbers_rise ? "" : " The step numbers start again; --phase looks at one phase.");
    return (none ? "No shift, trend or period stands out of the noise.\n"
                 : table.render(terminal)) +
           outliers_note(changes, terminal) + "\n" + terminal.paragraph(legend, Style::Dim) +
           hidden_rows_note(hidden_rows, terminal);
}

} // namespace stepprof::render
