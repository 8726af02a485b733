#include "analysis/render/cells.hpp"
#include "analysis/render/report_parts.hpp"

#include <fmt/format.h>

#include <array>

namespace stepprof::render {
namespace {

using analysis::Profile;
using analysis::Row;
using analysis::Section;
using Kind = Column::Kind;

constexpr std::size_t kSparkWidth = 12;

std::vector<Column> columns_of(Over over, bool flat) {
    const bool ranks = over == Over::Ranks;
    return {
        {"region", Kind::Name},
        {"calls", Kind::Number},
        {"total", Kind::Number, ranks ? 6 : (over == Over::Threads && !flat ? 3 : 0)},
        {"self", Kind::Number, flat ? 0 : (ranks ? 4 : 2)},
        {"error", Kind::Number, 3},
        {ranks ? "ranks" : "threads", Kind::Number, ranks ? 3 : 5},
        {"min", Kind::Number, 2},
        {"mean", Kind::Number, flat && !ranks ? 3 : 1},
        {"max", Kind::Number, flat && !ranks ? 3 : 0},
        {"slowest", Kind::Number, 1},
        {"imbalance", Kind::Number, 2},
        {"share", Kind::Number},
        {"", Kind::Text, ranks ? 3 : 1},
        {"shortest", Kind::Number, 7},
        {"longest", Kind::Number, 7},
        {"over steps", Kind::Text, ranks ? 5 : 2},
    };
}

Cell time_cell(Nanoseconds time, Nanoseconds error) {
    return {(error > 0 ? "~" : "") + format_duration(time)};
}

/// From the column of ranks or threads to that of the imbalance.
std::array<Cell, 6> spread_cells(const Row& row, Over over) {
    if (over == Over::Ranks) {
        const analysis::RankSpread& spread = row.over_ranks;
        if (!spread.known) {
            const Cell unknown = absent_cell();
            return {unknown, unknown, unknown, unknown, unknown, unknown};
        }
        const std::string about = spread.error > 0 ? "~" : "";
        return {{{format_count(spread.ranks)},
                 time_cell(spread.min, spread.error),
                 duration_cell(spread.mean),
                 time_cell(spread.max, spread.error),
                 {about + std::to_string(spread.slowest)},
                 {fmt::format("{}{:.0f}%", about, 100 * spread.imbalance())}}};
    }
    if (over == Over::Threads && row.basis != Row::Basis::Sampled && row.over_ranks.known) {
        return {{{format_count(row.threads)},
                 {},
                 duration_cell(row.mean_inclusive),
                 duration_cell(row.over_ranks.max),
                 {},
                 {}}};
    }
    return {};
}

/// Of the time that the rows are sorted by.
Cell error_cell(const Row& row, bool flat) {
    const Nanoseconds error = flat ? row.exclusive_error : row.inclusive_error;
    return {error > 0 ? "±" + format_duration(error) : "", Style::Dim};
}

std::vector<Cell> cells_of(const Row& row, Cell name, const Section& section,
                           const Profile& profile) {
    const bool flat = profile.query.flat;
    const bool outside = row.path == model::kEmptyPath;
    const bool sampled = row.basis == Row::Basis::Sampled;
    const auto share = share_of(row, section, flat);
    const auto spread = spread_cells(row, spread_of(section));
    std::vector<Cell> cells{
        std::move(name),
        {outside || sampled || !profile.measured.calls ? "" : format_count(row.calls)},
        sampled ? Cell{} : time_cell(row.inclusive, row.inclusive_error),
        time_cell(row.exclusive, row.exclusive_error),
        error_cell(row, flat)};
    cells.insert(cells.end(), spread.begin(), spread.end());
    cells.insert(cells.end(),
                 {
                     {share ? format_percent(*share) : ""},
                     {bar(share.value_or(0), kBarWidth), Style::Accent},
                     row.shortest ? duration_cell(row.shortest) : Cell{},
                     row.longest ? duration_cell(row.longest) : Cell{},
                     {section.steps > 1 ? sparkline(row.trend, kSparkWidth) : "", Style::Accent},
                 });
    if (!profile.measured.times) {
        std::fill(cells.begin() + 2, cells.end(), Cell{});
    }
    return cells;
}

} // namespace

Over spread_of(const Section& section) {
    if (section.ranks > 1) {
        return Over::Ranks;
    }
    return section.threads > 1 ? Over::Threads : Over::Nothing;
}

std::optional<double> share_of(const Row& row, const Section& section, bool flat) {
    if (row.idle) {
        return std::nullopt;
    }
    if (row.basis == Row::Basis::Sampled) {
        return ratio(row.exclusive, section.sampled);
    }
    return flat ? ratio(row.exclusive, section.work) : ratio(row.over_ranks.max, section.elapsed);
}

std::vector<Cell> names_of(const Profile& profile, const Section& section) {
    std::vector<std::size_t> depths;
    for (const Row& row : section.rows) {
        std::size_t& depth = depths.emplace_back();
        for (auto path = row.path; path != model::kEmptyPath; path = profile.paths[path].parent) {
            ++depth;
        }
    }
    const std::vector<std::string> branches = tree_branches(depths);
    std::vector<Cell> names;
    for (std::size_t i = 0; i < depths.size(); ++i) {
        const std::string& name = profile.paths[section.rows[i].path].name;
        names.push_back(depths[i] == 0 ? Cell{std::string{kOutsideRegions}, Style::Dim}
                                       : Cell{branches[i] + region_name(name)});
    }
    return names;
}

std::string regions_table(const Profile& profile, const Section& section,
                          const Terminal& terminal) {
    const std::vector<Cell> names = names_of(profile, section);
    Table table{columns_of(spread_of(section), profile.query.flat)};
    for (std::size_t i = 0; i < names.size(); ++i) {
        table.add(cells_of(section.rows[i], names[i], section, profile));
    }
    return table.render(terminal);
}

} // namespace stepprof::render
