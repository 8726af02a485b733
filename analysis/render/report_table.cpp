#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"
#include "dump/model/words.hpp"

#include <fmt/format.h>

#include <array>

namespace stepprof::render {
namespace {

using analysis::Profile;
using analysis::Row;
using analysis::Section;
using Kind = Column::Kind;

constexpr std::size_t kSparkWidth = 12;

std::string resident_memory(std::int64_t bytes) {
    return format_bytes(bytes) + " resident";
}

std::string run_heading(const analysis::Reading& reading, const Terminal& terminal) {
    const analysis::Overview& overview = reading.overview;
    std::vector<std::string> facts{overview.measured.times ? format_duration(overview.elapsed)
                                                           : "no times"};
    if (overview.ranks > 1) {
        facts.push_back(counted(overview.ranks, "rank"));
    }
    if (overview.ranks == 1 || overview.threads > overview.ranks) {
        facts.push_back(counted(overview.threads, "thread"));
    }
    if (overview.intervals > 0) {
        facts.push_back(counted(overview.intervals, "interval"));
    }
    std::optional<std::int64_t> resident;
    for (const Section& section : reading.profile.sections) {
        resident = std::max(resident, section.resident);
    }
    if (resident) {
        facts.push_back("up to " + resident_memory(*resident));
    }
    facts.push_back(state_of(overview));
    if (overview.reduced.kind != Reduction::None) {
        facts.push_back(
            fmt::format("reduced to {} with exact totals", model::word_for(overview.reduced.kind)));
    }
    if (!overview.warnings.empty()) {
        facts.push_back(counted(std::ssize(overview.warnings), "warning") + " (see stepprof info)");
    }
    const std::string command = overview.first ? printable(overview.first->command) : "";
    return (command.empty()
                ? ""
                : terminal.styled(elided(command, terminal.width), Style::Bold) + "\n") +
           terminal.paragraph(joined(facts, ", "));
}

/// Empty for the one section of an ungrouped profile.
std::string section_title(const Section& section, const analysis::Grouping& by) {
    const analysis::Group& group = section.group;
    std::vector<std::string> parts;
    if (by.interval || by.tick) {
        parts.push_back(fmt::format("{} {}", by.tick ? "tick" : "interval", group.index));
    }
    if (by.phase) {
        parts.push_back(phase_name(group.phase));
    }
    if (group.step) {
        parts.push_back(fmt::format("step {}", *group.step));
    }
    if (by.rank) {
        parts.push_back(fmt::format("rank {}", group.rank));
    }
    if (by.process) {
        parts.push_back(fmt::format("process {}", group.process));
    }
    if (by.thread) {
        parts.push_back(fmt::format("thread {}", group.thread));
    }
    return joined(parts, ", ");
}

/// What a section's times are spread over.
enum class Over { Nothing, Threads, Ranks };

Over spread_of(const Section& section) {
    if (section.ranks > 1) {
        return Over::Ranks;
    }
    return section.threads > 1 ? Over::Threads : Over::Nothing;
}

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

/// In a tree, how much of the elapsed time the slowest thread was in the region. In a flat profile,
/// the region's own part of all the work. Nothing where idle workers would mislead.
std::optional<double> share_of(const Row& row, const Section& section, bool flat) {
    if (row.idle) {
        return std::nullopt;
    }
    if (row.basis == Row::Basis::Sampled) {
        return ratio(row.exclusive, section.sampled);
    }
    return flat ? ratio(row.exclusive, section.work) : ratio(row.over_ranks.max, section.elapsed);
}

Cell time_cell(Nanoseconds time, Nanoseconds error) {
    return {(error > 0 ? "~" : "") + format_duration(time)};
}

/// From the column of ranks or threads to that of the imbalance.
std::array<Cell, 6> spread_cells(const Row& row, Over over) {
    if (over == Over::Ranks) {
        const analysis::RankSpread& spread = row.over_ranks;
        if (!spread.known) {
            const Cell unknown{std::string{kAbsent}, Style::Dim};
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

/// Each row's name, with its branch of the tree.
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
            cells.push_back(figure.cells[i].empty() ? Cell{std::string{kAbsent}, Style::Dim}
                                                    : Cell{figure.cells[i]});
        }
        table.add(std::move(cells));
    }
    return table.render(terminal);
}

/// As many tables as it takes to fit the terminal, and a line for columns that have no figure.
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
                   has_last ? number(value.last) : Cell{std::string{kAbsent}, Style::Dim}});
    }
    return table.render(terminal);
}

std::vector<std::string> notes_on_estimates(const Profile& profile) {
    bool thinned = false;
    bool sampled = false;
    for (const Section& section : profile.sections) {
        sampled |= section.sampled > 0;
        thinned |= std::any_of(section.rows.begin(), section.rows.end(),
                               [](const Row& row) { return row.basis == Row::Basis::Thinned; });
    }
    std::vector<std::string> sentences;
    if (thinned) {
        sentences.emplace_back("~ marks an estimate: within the budget, all calls were counted and "
                               "a random few timed.");
    }
    if (sampled && profile.query.sampled) {
        sentences.emplace_back("Rows with ~ and no calls come from sampling, and their share is of "
                               "the sampled CPU time.");
    } else if (sampled) {
        sentences.emplace_back(
            profile.query.flat
                ? "Sampled functions have no threads or callers, so they are not shown."
                : "--flat shows the functions that sampling has found.");
    }
    return sentences;
}

std::optional<std::string> note_on_reduction(const Profile& profile) {
    for (const Section& section : profile.sections) {
        for (const Row& row : section.rows) {
            if (!row.over_ranks.known) {
                return "Nodes keep the spread over ranks only by call path, for one interval or a "
                       "whole run that has ended; where it is -, the mean stands in for max.";
            }
            if (row.over_ranks.error > 0) {
                return "~ marks what is taken from the mean of a rank's class.";
            }
        }
    }
    return std::nullopt;
}

std::string report_legend(const Profile& profile, Over over, bool has_metrics,
                          const Terminal& terminal) {
    std::vector<std::string> sentences = notes_on_estimates(profile);
    if (auto note = note_on_reduction(profile)) {
        sentences.push_back(std::move(*note));
    }
    if (profile.query.callers) {
        sentences.emplace_back("Under each region are its callers, with the region's figures for "
                               "the calls that came that way.");
    }
    if (profile.query.compensate) {
        sentences.emplace_back("The timers' calibrated cost has been taken out of the totals.");
    }
    if (over == Over::Threads) {
        sentences.emplace_back(
            "Calls, total and self are sums over threads; mean and max are totals per thread.");
    } else if (over == Over::Ranks) {
        sentences.emplace_back(
            "Calls, total and self are sums over ranks; min, mean and max are totals per rank, of "
            "its slowest thread. Imbalance is how far max is above the mean.");
    }
    if (over != Over::Nothing) {
        sentences.emplace_back(profile.query.flat ? "Share is self over all the work."
                                                  : "Share is max over the elapsed time.");
    }
    if (!profile.counters.empty() || has_metrics) {
        sentences.push_back(fmt::format("{} are {}; - is not measured.",
                                        has_metrics ? "Metrics and counters" : "Counters",
                                        profile.query.flat ? "exclusive" : "inclusive"));
    }
    return sentences.empty() ? "" : "\n" + terminal.paragraph(joined(sentences, " "), Style::Dim);
}

} // namespace

std::string report_table(const analysis::Reading& reading, std::size_t hidden_rows,
                         const Terminal& terminal, std::span<const analysis::Metric> metrics) {
    const Profile& profile = reading.profile;
    std::string text = run_heading(reading, terminal);
    Over widest = Over::Nothing;
    for (const Section& section : profile.sections) {
        text += "\n";
        std::string title = section_title(section, profile.query.by);
        if (title.empty()) {
            title = printable(format_selection(profile.query.selection));
        }
        if (!title.empty()) {
            title += profile.measured.times ? ": " + format_duration(section.elapsed) : "";
            title += section.steps > 1 ? " in " + counted(section.steps, "step") : "";
            title += section.resident ? ", " + resident_memory(*section.resident) : "";
            text += terminal.paragraph(title, Style::Bold);
        }
        text += regions_table(profile, section, terminal) +
                figures_tables(profile, section, metrics, terminal);
        if (!section.values.empty()) {
            text += "\n" + values_table(section, profile.measured.last_values, terminal);
        }
        widest = std::max(widest, spread_of(section));
    }
    widest = profile.measured.times ? widest : Over::Nothing;
    return text + report_legend(profile, widest, !metrics.empty(), terminal) +
           hidden_rows_note(hidden_rows, terminal);
}

} // namespace stepprof::render
