#include "analysis/render/cells.hpp"
#include "analysis/render/report_parts.hpp"

namespace stepprof::render {
namespace {

using analysis::Profile;
using analysis::Row;
using analysis::Section;
using Kind = Column::Kind;

/// A counter or a metric, with a cell for each row. Those that were not measured are empty.
struct FigureColumn {
    std::string title;
    std::vector<std::string> cells;
};

std::vector<FigureColumn> figure_columns(const Profile& profile, const Section& section,
                                         std::span<const analysis::Metric> metrics) {
    const bool flat = profile.query.flat;
    std::vector<FigureColumn> columns;
    for (const analysis::Metric& metric : metrics) {
        FigureColumn& column = columns.emplace_back(FigureColumn{printable(metric.name()), {}});
        for (const Row& row : section.rows) {
            const std::optional<double> value = metric.of(row, !flat);
            column.cells.push_back(value ? format_number(*value) : "");
        }
    }
    for (std::size_t i = 0; i < profile.counters.size(); ++i) {
        FigureColumn& column =
            columns.emplace_back(FigureColumn{printable(profile.counters[i]), {}});
        for (const Row& row : section.rows) {
            const auto& count = row.counters[i];
            column.cells.push_back(count ? format_count(flat ? count->exclusive : count->inclusive)
                                         : "");
        }
    }
    return columns;
}

std::string figures_table(const std::vector<Cell>& names, const std::vector<FigureColumn>& figures,
                          const Terminal& terminal) {
    std::vector<Column> columns{{"region", Kind::Name}};
    for (const FigureColumn& figure : figures) {
        columns.push_back({figure.title, Kind::Number});
    }
    Table table{std::move(columns)};
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::vector<Cell> cells{names[i]};
        for (const FigureColumn& figure : figures) {
            cells.push_back(figure.cells[i].empty() ? absent_cell() : Cell{figure.cells[i]});
        }
        table.add(std::move(cells));
    }
    return table.render(terminal);
}

} // namespace

std::string figures_tables(const Profile& profile, const Section& section,
                           std::span<const analysis::Metric> metrics, const Terminal& terminal) {
    constexpr std::size_t name_width = 24;
    constexpr std::size_t count_width = 11;
    std::vector<std::vector<FigureColumn>> tables;
    std::vector<std::string> unmeasured;
    std::size_t used = 0;
    for (FigureColumn& column : figure_columns(profile, section, metrics)) {
        if (std::all_of(column.cells.begin(), column.cells.end(),
                        [](const std::string& cell) { return cell.empty(); })) {
            unmeasured.push_back(column.title);
            continue;
        }
        const std::size_t width = 2 + std::max(count_width, display_width(column.title));
        if (tables.empty() || used + width > terminal.width) {
            tables.emplace_back();
            used = name_width;
        }
        tables.back().push_back(std::move(column));
        used += width;
    }
    std::string text;
    for (const auto& figures : tables) {
        text += "\n" + figures_table(names_of(profile, section), figures, terminal);
    }
    return unmeasured.empty()
               ? text
               : text + "\n" + terminal.paragraph("Not measured: " + joined(unmeasured, ", "));
}

std::string values_table(const Section& section, bool has_last, const Terminal& terminal) {
    Table table{{{"value", Kind::Name},
                 {"count", Kind::Number},
                 {"mean", Kind::Number},
                 {"min", Kind::Number, 1},
                 {"max", Kind::Number, 1},
                 {"last", Kind::Number}}};
    const auto number = [](double value) { return Cell{format_number(value)}; };
    for (const model::Value& value : section.values) {
        table.add({{region_name(value.name)},
                   {format_count(value.count)},
                   number(value.sum / static_cast<double>(value.count)),
                   number(value.min),
                   number(value.max),
                   has_last ? number(value.last) : absent_cell()});
    }
    return table.render(terminal);
}

} // namespace stepprof::render
