#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Scaling;
using analysis::Speedup;
using Kind = Column::Kind;

constexpr std::size_t kBarWidth = 10;

Cell speedup_cell(const Scaling& point) {
    return point.speedup ? Cell{fmt::format("{:.2f}×", *point.speedup)}
                         : Cell{std::string{kAbsent}, Style::Dim};
}

void add_efficiency(std::vector<Cell>& cells, const Scaling& point) {
    constexpr double poor = 0.6;
    const double efficiency = point.efficiency.value_or(0);
    cells.push_back({point.efficiency ? format_percent(efficiency) : ""});
    cells.push_back({bar(efficiency, kBarWidth), efficiency < poor ? Style::Bad : Style::Accent});
}

std::string runs_table(const Speedup& speedup, const Terminal& terminal) {
    Table table{{{"workers"},
                 {"runs", Kind::Number, 2},
                 {"elapsed"},
                 {"speedup"},
                 {"efficiency"},
                 {"", Kind::Text, 1}}};
    for (const auto& [point, repeats] : speedup.runs) {
        std::vector<Cell> cells{{format_count(point.workers)},
                                {format_count(repeats)},
                                duration_cell(point.elapsed),
                                speedup_cell(point)};
        add_efficiency(cells, point);
        table.add(std::move(cells));
    }
    return table.render(terminal);
}

std::string regions_table(const Speedup& speedup, const Terminal& terminal) {
    const std::size_t last = speedup.runs.size() - 1;
    std::vector<Column> columns{{"region", Kind::Name}};
    for (std::size_t run = 0; run <= last; ++run) {
        const std::int64_t workers = speedup.runs[run].scaling.workers;
        const bool between = run > 0 && run < last;
        columns.push_back({fmt::format("time@{}", workers), Kind::Number, between ? 3 : 0});
        if (run > 0) {
            columns.push_back({fmt::format("speedup@{}", workers), Kind::Number, between ? 1 : 0});
        }
    }
    columns.push_back({"efficiency", Kind::Number});
    columns.push_back({"", Kind::Text, 2});

    std::vector<std::size_t> depths;
    depths.reserve(speedup.rows.size());
    for (const analysis::SpeedupRow& row : speedup.rows) {
        depths.push_back(row.path.size());
    }
    const std::vector<std::string> branches = tree_branches(depths);
    Table table{std::move(columns)};
    for (std::size_t i = 0; i < speedup.rows.size(); ++i) {
        const analysis::SpeedupRow& row = speedup.rows[i];
        // Outside every region, the slowest of several threads is merely the idlest worker.
        if (row.path.empty() && speedup.has_workers) {
            continue;
        }
        std::vector<Cell> cells{row.path.empty()
                                    ? Cell{std::string{kOutsideRegions}, Style::Dim}
                                    : Cell{branches[i] + region_name(row.path.back())}};
        for (std::size_t run = 0; run <= last; ++run) {
            cells.push_back(duration_cell(row.points[run].elapsed));
            if (run > 0) {
                cells.push_back(speedup_cell(row.points[run]));
            }
        }
        add_efficiency(cells, row.points.back());
        table.add(std::move(cells));
    }
    return table.render(terminal);
}

} // namespace

std::string speedup_table(const Speedup& speedup, std::size_t hidden_rows,
                          const Terminal& terminal) {
    const std::string legend = fmt::format(
        "A region's time is the inclusive time of its slowest worker. Speedup and efficiency are "
        "against {}.",
        counted(speedup.runs.front().scaling.workers, "worker"));
    return runs_table(speedup, terminal) + "\n" + regions_table(speedup, terminal) + "\n" +
           terminal.paragraph(legend, Style::Dim) + hidden_rows_note(hidden_rows, terminal);
}

} // namespace stepprof::render
