#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Scaling;
using analysis::ScalingCurve;
using analysis::Speedup;
using analysis::SpeedupRow;
using analysis::SpeedupSection;
using Kind = Column::Kind;

Cell speedup_cell(const Scaling& point) {
    return point.speedup ? Cell{fmt::format("{:.2f}×", *point.speedup)} : absent_cell();
}

std::string runs_table(const Speedup& speedup, const ScalingCurve& curve,
                       const Terminal& terminal) {
    Table table{{{printable(speedup.options.over)},
                 {"runs", Kind::Number, 4},
                 {"elapsed"},
                 {"range", Kind::Number, 1},
                 {"speedup"},
                 {"efficiency"},
                 {"", Kind::Text, 3},
                 {"Karp-Flatt", Kind::Number, 2}}};
    for (const Scaling& point : curve.points) {
        table.add({{format_count(point.workers)},
                   {format_count(point.repeats)},
                   duration_cell(point.elapsed),
                   {point.repeats > 1 ? duration_cell(point.shortest).text + " to " +
                                            duration_cell(point.longest).text
                                      : ""},
                   speedup_cell(point),
                   percent_cell(point.efficiency),
                   efficiency_bar(point.efficiency),
                   percent_cell(point.karp_flatt)});
    }
    return table.render(terminal);
}

/// As in "(12.0 s + 3.10 ms × p^(3/2) × log2(p)) / p".
std::string formula_of(const analysis::GrowthModel& model, bool weak) {
    const auto seconds = [](double time) { return fmt::format("{:.4g} s", time / kSecond); };
    const auto [numerator, denominator, logs] = model.term;
    std::string text = seconds(model.constant);
    if (model.factor != 0) {
        text += " + " + seconds(model.factor);
        if (denominator > 1) {
            text += fmt::format(" × p^({}/{})", numerator, denominator);
        } else if (numerator > 0) {
            text += numerator > 1 ? fmt::format(" × p^{}", numerator) : " × p";
        }
        text += logs == 0 ? "" : (logs == 1 ? " × log2(p)" : " × log2(p)^2");
    }
    return weak ? text : (model.factor != 0 ? "(" + text + ")" : text) + " / p";
}

std::string prediction_of(const Speedup& speedup, const ScalingCurve& curve,
                          const Terminal& terminal) {
    if (!curve.prediction) {
        return "";
    }
    const auto& [model, elapsed, error] = *curve.prediction;
    return "\n" + terminal.paragraph(fmt::format(
                      "Predicted at {}: {}, from {}. Fitted without the held-out run at {}, the "
                      "model's error there is {}.",
                      format_count(speedup.options.predict.value_or(0)),
                      elapsed ? format_duration(*elapsed) : "no time",
                      formula_of(model, speedup.options.weak),
                      format_count(curve.points.back().workers), format_ratio(1 + error)));
}

std::vector<Column> scaling_columns(const Speedup& speedup) {
    const std::vector<Scaling>& runs = speedup.runs.points;
    std::vector<Column> columns{{"region", Kind::Name}};
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const bool between = run > 0 && run + 1 < runs.size();
        columns.push_back(
            {fmt::format("time@{}", runs[run].workers), Kind::Number, between ? 5 : 0});
        if (run > 0) {
            columns.push_back(
                {fmt::format("speedup@{}", runs[run].workers), Kind::Number, between ? 4 : 2});
        }
    }
    columns.insert(columns.end(),
                   {{"efficiency"},
                    {"", Kind::Text, 3},
                    {"loss", Kind::Number, 1},
                    {fmt::format("predicted@{}", speedup.options.predict.value_or(0))},
                    {"held out", Kind::Number, 1}});
    return columns;
}

std::string scaling_table(const Speedup& speedup, const SpeedupSection& section,
                          const Terminal& terminal) {
    // Outside every region, the slowest of several threads is merely the idlest worker.
    std::vector<const SpeedupRow*> rows;
    std::vector<std::size_t> depths;
    for (const SpeedupRow& row : section.rows) {
        if (!row.idle) {
            rows.push_back(&row);
            depths.push_back(row.path.size());
        }
    }
    const std::vector<std::string> branches = tree_branches(depths);
    Table table{scaling_columns(speedup)};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto& [points, prediction] = rows[i]->curve;
        const std::vector<std::string>& path = rows[i]->path;
        std::vector<Cell> cells{path.empty() ? path_cell(path)
                                             : Cell{branches[i] + region_name(path.back())}};
        for (const Scaling& point : points) {
            cells.push_back(duration_cell(point.elapsed));
            if (&point != &points.front()) {
                cells.push_back(speedup_cell(point));
            }
        }
        const Scaling& last = points.back();
        cells.insert(cells.end(),
                     {percent_cell(last.efficiency),
                      efficiency_bar(last.efficiency),
                      percent_cell(last.inclusive_loss),
                      prediction ? duration_cell(prediction->elapsed) : Cell{},
                      {prediction ? format_ratio(1 + prediction->held_out_error) : ""}});
        table.add(std::move(cells));
    }
    return table.render(terminal);
}

std::string losers_table(const SpeedupSection& section, const Terminal& terminal) {
    if (section.losers.empty()) {
        return "";
    }
    const Scaling& last = section.total.points.back();
    Table table{{{fmt::format("largest own losses at {}", last.workers), Kind::Path},
                 {"loss"},
                 {"", Kind::Text, 1}}};
    for (const SpeedupRow& row : section.losers) {
        const double loss = row.curve.points.back().loss.value_or(0);
        table.add(
            {path_cell(row.path), percent_cell(loss), {bar(loss, 2 * kBarWidth), Style::Bad}});
    }
    return "\n" + table.render(terminal);
}

} // namespace

std::string speedup_table(const Speedup& speedup, std::size_t hidden_rows,
                          const Terminal& terminal) {
    const auto runs = [&](const ScalingCurve& curve) {
        return runs_table(speedup, curve, terminal) + prediction_of(speedup, curve, terminal);
    };
    std::string text = runs(speedup.runs);
    for (const SpeedupSection& section : speedup.sections) {
        if (speedup.by_phase) {
            text += "\n" + terminal.paragraph(phase_name(section.phase), Style::Bold) +
                    runs(section.total);
        }
        text += "\n" + scaling_table(speedup, section, terminal) + losers_table(section, terminal);
    }
    const std::string legend = fmt::format(
        "A region's time is the inclusive time of its slowest worker. This is {} scaling, against "
        "the run at {}. Loss is the part of the elapsed time that perfect scaling would save.",
        speedup.options.weak ? "weak" : "strong", speedup.runs.points.front().workers);
    return text + "\n" + terminal.paragraph(legend, Style::Dim) +
           hidden_rows_note(hidden_rows, terminal);
}

} // namespace stepprof::render
