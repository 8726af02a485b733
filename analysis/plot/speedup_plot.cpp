#include "analysis/plot/chart.hpp"
#include "analysis/plot/plots.hpp"
#include "analysis/query/top.hpp"
#include "analysis/render/cells.hpp"

#include <fmt/format.h>

#include <array>

namespace stepprof::plot {
namespace {

using analysis::Scaling;

struct NamedCurve {
    std::string name;
    const analysis::ScalingCurve* curve;
    Pen pen = {};
};

/// The whole, and its phases or the regions that lose the most, or else take the longest.
std::vector<NamedCurve> curves_of(const analysis::Speedup& speedup) {
    constexpr std::array<std::string_view, 5> colours{kBlue, kRed, kGreen, "#cc79a7", "#e69f00"};
    std::vector<NamedCurve> curves;
    for (const analysis::SpeedupSection& section : speedup.sections) {
        if (speedup.by_phase) {
            curves.push_back({render::phase_name(section.phase), &section.total});
            continue;
        }
        for (const analysis::SpeedupRow& row :
             section.losers.empty() ? section.rows : section.losers) {
            if (!row.idle && !row.start_up && row.curve.points.back().elapsed) {
                curves.push_back({render::path_name(row.path), &row.curve});
            }
        }
    }
    analysis::keep_costliest(curves, colours.size(), [](const NamedCurve& named) {
        return named.curve->points.back().elapsed;
    });
    for (std::size_t i = 0; i < curves.size(); ++i) {
        curves[i].pen = {colours[i], 1.5};
    }
    curves.insert(curves.begin(), {"the whole", &speedup.runs, {kInk, 2.5}});
    return curves;
}

Axis workers_axis(const analysis::Speedup& speedup, bool with_prediction) {
    Axis axis{0, 0, {}, format_number, true};
    for (const Scaling& point : speedup.runs.points) {
        axis.ticks.push_back(static_cast<double>(point.workers));
    }
    if (with_prediction && speedup.options.predict) {
        axis.ticks.push_back(static_cast<double>(*speedup.options.predict));
    }
    std::sort(axis.ticks.begin(), axis.ticks.end());
    axis.low = axis.ticks.front();
    axis.high = axis.ticks.back();
    return axis;
}

/// With ticks at the powers of `base`, or at some of them.
Axis logarithmic_axis(double low, double high, double base,
                      std::function<std::string(double)> label) {
    constexpr long long most_ticks = 10;
    const auto power = [base](double value) { return std::log(value) / std::log(base); };
    const long long first = std::llround(std::floor(power(low) + 1e-9));
    const long long last = std::max(first + 1, std::llround(std::ceil(power(high) - 1e-9)));
    Axis axis{std::pow(base, first), std::pow(base, last), {}, std::move(label), true};
    for (long long tick = first; tick <= last; ++tick) {
        if (tick % (1 + (last - first) / most_ticks) == 0) {
            axis.ticks.push_back(std::pow(base, tick));
        }
    }
    return axis;
}

using Figure = std::function<std::optional<double>(const Scaling&)>;

std::pair<double, double> range_of(const std::vector<NamedCurve>& curves, const Figure& figure,
                                   std::pair<double, double> range) {
    for (const NamedCurve& named : curves) {
        for (const Scaling& point : named.curve->points) {
            if (const double value = figure(point).value_or(0); value > 0) {
                range = {std::min(range.first, value), std::max(range.second, value)};
            }
        }
    }
    return range;
}

/// The figure of each point, and with repeats a bar between what the fastest and the slowest give.
void draw_curves(Svg& svg, const Chart& chart, std::vector<NamedCurve> curves, const Figure& figure,
                 bool falls_with_time) {
    std::reverse(curves.begin(), curves.end()); // The first lies on top.
    for (const NamedCurve& named : curves) {
        std::vector<Point> points;
        for (const Scaling& point : named.curve->points) {
            const double value = figure(point).value_or(0);
            if (value <= 0 || !chart.has_room_for(value)) {
                continue;
            }
            const auto with = [&](const std::optional<Nanoseconds>& time) {
                const double part =
                    ratio(std::max<Nanoseconds>(1, time.value_or(0)), point.elapsed.value_or(0));
                return chart.at(static_cast<double>(point.workers),
                                falls_with_time ? value / part : value * part);
            };
            points.push_back(with(point.elapsed));
            svg.line(with(point.shortest), with(point.longest), {named.pen.colour});
            svg.dot(points.back(), named.pen.colour);
        }
        svg.line(points, named.pen);
    }
}

constexpr double kChartsTop = 50;
constexpr double kChartsBottom = 350;

void draw_speedups(Svg& svg, const analysis::Speedup& speedup,
                   const std::vector<NamedCurve>& curves) {
    constexpr double least_shown = 0.125; // The other chart shows what grows by more.
    const bool weak = speedup.options.weak;
    const Axis workers = workers_axis(speedup, false);
    const double ideal = weak ? 1 : workers.high / workers.low;
    const Figure figure = [weak](const Scaling& point) {
        return weak ? point.efficiency : point.speedup;
    };
    const auto [low, high] = range_of(curves, figure, {1, ideal});
    const Chart chart{
        svg,
        {70, kChartsTop},
        {420, kChartsBottom},
        workers,
        weak ? Axis::linear(0, std::min(high, 2.0),
                            [](double value) { return fmt::format("{:.0f}%", 100 * value); })
             : logarithmic_axis(std::max(low, least_shown), high, 2,
                                [](double value) { return fmt::format("{:.3g}×", value); })};
    svg.text({70, kChartsTop - kMargin},
             fmt::format("{} over {}", weak ? "Weak-scaling efficiency" : "Speedup",
                         printable(speedup.options.over)),
             {.bold = true});
    svg.line(chart.at(workers.low, 1), chart.at(workers.high, ideal), {kGrey, 1, true});
    draw_curves(svg, chart, curves, figure, true);
}

void draw_times(Svg& svg, const analysis::Speedup& speedup, const std::vector<NamedCurve>& curves) {
    constexpr double widest_range = 1e5;
    const Figure figure = [](const Scaling& point) {
        return static_cast<double>(point.elapsed.value_or(0));
    };
    const auto& prediction = speedup.runs.prediction;
    const auto predicted = static_cast<double>(prediction ? prediction->elapsed.value_or(0) : 0);
    const double first =
        std::max(1.0, predicted > 0 ? predicted : figure(speedup.runs.points.front()).value_or(0));
    const auto [low, high] = range_of(curves, figure, {first, first});
    const Chart chart{
        svg,
        {520, kChartsTop},
        {870, kChartsBottom},
        workers_axis(speedup, true),
        logarithmic_axis(std::max(low, high / widest_range), high, 10,
                         [](double time) { return fmt::format("{:g} s", time / kSecond); })};
    svg.text({520, kChartsTop - kMargin},
             predicted > 0 ? "Time, with the prediction as a hollow dot" : "Time", {.bold = true});
    draw_curves(svg, chart, curves, figure, false);
    if (predicted > 0) {
        svg.dot(chart.at(static_cast<double>(speedup.options.predict.value_or(1)), predicted), kInk,
                true);
    }
}

} // namespace

std::string speedup_plot(const analysis::Speedup& speedup) {
    constexpr std::size_t name_width = 110;
    std::vector<NamedCurve> curves = curves_of(speedup);
    Svg svg;
    draw_speedups(svg, speedup, curves);
    draw_times(svg, speedup, curves);

    curves.push_back({"ideal", nullptr, {kGrey, 1, true}});
    double y = kChartsBottom + 2 * kMargin;
    for (const NamedCurve& named : curves) {
        svg.line({70, y}, {100, y}, named.pen);
        svg.text({110, y}, elided_at_start(named.name, name_width));
        y += kMargin;
    }
    return svg.finish("Scaling over " + printable(speedup.options.over), y);
}

} // namespace stepprof::plot
