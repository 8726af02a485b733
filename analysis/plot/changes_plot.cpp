#include "analysis/plot/chart.hpp"
#include "analysis/plot/plots.hpp"
#include "analysis/render/cells.hpp"
#include "analysis/render/changes_wording.hpp"

namespace stepprof::plot {
namespace {

constexpr double kPanelHeight = 190;

/// A long series keeps the lowest and the highest value of each pixel, so that no spike is lost.
std::vector<Point> trace_of(const Chart& chart, std::span<const double> times) {
    const std::size_t stride = 1 + times.size() / static_cast<std::size_t>(kPageWidth);
    std::vector<Point> points;
    for (std::size_t i = 0; i < times.size(); i += stride) {
        const auto part = times.subspan(i, std::min(stride, times.size() - i));
        const auto [lowest, highest] = std::minmax_element(part.begin(), part.end());
        points.push_back(chart.at(static_cast<double>(i), *lowest));
        if (stride > 1) {
            points.push_back(chart.at(static_cast<double>(i), *highest));
        }
    }
    return points;
}

void draw_panel(Svg& svg, double top, const analysis::Changes& changes, const std::string& name,
                const analysis::ChangedSeries& series) {
    constexpr std::size_t text_width = 120;
    // Steps may be numbered in any way, so they are drawn in their order.
    const auto last = static_cast<double>(changes.steps.size() - 1);
    Axis steps = Axis::linear(0, last, [&changes](double position) {
        return std::to_string(changes.steps[static_cast<std::size_t>(position)].number);
    });
    steps.high = last;
    std::erase_if(steps.ticks, [last](double tick) { return tick > last; });
    const Axis times =
        Axis::linear(0, *std::max_element(series.times.begin(), series.times.end()),
                     [](double time) { return format_duration(std::llround(time)); });
    const Chart chart{
        svg, {80, top + 50}, {kPageWidth - kMargin, top + kPanelHeight - kMargin}, steps, times};

    svg.line(trace_of(chart, series.times), {kBlue});
    for (const analysis::Segment& piece : series.patterns.fit) {
        const auto place = [&](std::size_t i) {
            return chart.at(static_cast<double>(i), piece.at(i));
        };
        svg.line(place(piece.begin), place(piece.end - 1), {kInk, 1.5});
    }
    std::vector<std::string> found;
    for (const analysis::Pattern& pattern : series.patterns.found) {
        const auto first = static_cast<double>(pattern.first);
        svg.line(chart.at(first, times.low), chart.at(first, times.high), {kRed, 1, true});
        found.push_back(render::describe_pattern(changes, series, pattern));
    }
    svg.text({80, top + 16}, elided_at_start(name, text_width), {.bold = true});
    svg.text({80, top + 34}, found.empty() ? "no change" : elided(joined(found, "; "), text_width),
             {.colour = found.empty() ? kGrey : kRed});
}

} // namespace

std::string changes_plot(const analysis::Changes& changes) {
    constexpr std::size_t most_panels = 8;
    Svg svg;
    double top = 0;
    if (!changes.ticks || changes.rows.empty()) {
        draw_panel(svg, top, changes,
                   changes.ticks ? "(whole tick)" : std::string{render::kWholeStep}, changes.total);
        top += kPanelHeight;
    }
    for (const analysis::ChangedSeries& row :
         std::span{changes.rows}.first(std::min(changes.rows.size(), most_panels))) {
        draw_panel(svg, top, changes, render::path_name(row.path), row);
        top += kPanelHeight;
    }
    const std::string title = changes.ticks ? "Time in each tick" : "Time in each step";
    svg.text({kPageWidth / 2, top + kMargin / 2}, title, {Font::Anchor::Middle, kGrey});
    return svg.finish(title, top + 1.5 * kMargin);
}

} // namespace stepprof::plot
