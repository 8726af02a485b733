#include "analysis/plot/chart.hpp"
#include "analysis/plot/plots.hpp"
#include "analysis/render/cells.hpp"
#include "analysis/render/diff_wording.hpp"

#include <fmt/format.h>

namespace stepprof::plot {
namespace {

struct DiffLine {
    std::string name;
    const analysis::DiffRow* row;
    bool is_total;
};

std::vector<DiffLine> lines_of(const analysis::Diff& diff) {
    constexpr std::size_t most_rows = 15;
    std::vector<DiffLine> lines;
    for (const analysis::DiffSection* part : diff.parts()) {
        const analysis::DiffSection& section = *part;
        lines.push_back({render::total_name(diff, section), &section.total, true});
        // Small regions have wild ratios, which would set the scale.
        const std::size_t limit = lines.size() + most_rows;
        for (const analysis::DiffRow& row : section.rows) {
            if ((row.judgement.p_value || !row.judgement.ratio) && lines.size() < limit) {
                lines.push_back({render::path_name(row.path), &row, false});
            }
        }
    }
    return lines;
}

Axis percent_axis(const std::vector<DiffLine>& lines, double threshold) {
    constexpr double widest = 3;
    double low = 1 - threshold;
    double high = 1 + threshold;
    for (const DiffLine& line : lines) {
        if (const auto& ratio = line.row->judgement.ratio) {
            low = std::min(low, ratio->interval ? ratio->interval->low : ratio->estimate);
            high = std::max(high, ratio->interval ? ratio->interval->high : ratio->estimate);
        }
    }
    return Axis::linear(100 * (low - 1), 100 * (std::min(high, widest) - 1), [](double percent) {
        return fmt::format("{}{:g}%", percent > 0 ? "+" : "", percent + 0.0);
    });
}

} // namespace

std::string diff_plot(const analysis::Diff& diff) {
    constexpr double top = 70;
    constexpr double left = 290;
    constexpr double right = 660;
    constexpr double line_height = 22;
    constexpr std::size_t name_width = 38;
    constexpr std::size_t title_width = 120;
    const std::vector<DiffLine> lines = lines_of(diff);
    const auto count = static_cast<double>(lines.size());
    const double bottom = top + count * line_height;
    const std::string title =
        render::describe_side(diff, diff.before) + " → " + render::describe_side(diff, diff.after);

    Svg svg;
    svg.text({kMargin, kMargin}, elided(title, title_width), {.bold = true});
    svg.text({kMargin, 2 * kMargin}, elided(render::describe_gate(diff), title_width));
    const Chart chart{svg,
                      {left, top},
                      {right, bottom},
                      percent_axis(lines, diff.gate.threshold),
                      {0, count, {}, {}}};
    svg.line(chart.at(0, 0), chart.at(0, count), {kGrey});
    if (const auto threshold = diff.options.fail_above) {
        svg.line(chart.at(100 * *threshold, 0), chart.at(100 * *threshold, count), {kRed, 1, true});
    }
    double height = count + 0.5;
    for (const auto& [name, row, is_total] : lines) {
        const auto place = [&, y = --height](double ratio) {
            return chart.at(100 * (ratio - 1), y);
        };
        const render::DiffCells cells = render::diff_cells(diff, *row);
        const std::string_view colour = cells.style == render::Style::Plain
                                            ? kGrey
                                            : (cells.style == render::Style::Bad ? kRed : kGreen);
        svg.text({left - kMargin, place(1).y}, elided_at_start(name, name_width),
                 {Font::Anchor::End, kInk, is_total});
        svg.text({right + kMargin, place(1).y},
                 fmt::format("{} → {}, {}", cells.before, cells.after, cells.relative),
                 {.colour = colour});
        if (const auto& ratio = row->judgement.ratio) {
            if (const auto& interval = ratio->interval) {
                svg.line(place(interval->low), place(interval->high), {colour, 2});
            }
            svg.dot(place(ratio->estimate), colour, !ratio->interval);
        }
    }
    svg.text(
        {kMargin, bottom + 2 * kMargin},
        fmt::format("Change in exclusive {}. A line is a 95% interval; a hollow dot has too few "
                    "runs for one.",
                    printable(diff.options.counter.value_or("time"))),
        {.colour = kGrey});
    return svg.finish(title, bottom + 3 * kMargin);
}

} // namespace stepprof::plot
