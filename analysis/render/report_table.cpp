#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Profile;
using analysis::Row;
using analysis::Section;
using Kind = Column::Kind;

constexpr std::size_t kBarWidth = 8;
constexpr std::size_t kSparkWidth = 12;

std::string run_heading(const analysis::Overview& overview, const Terminal& terminal) {
    std::vector<std::string> facts{format_duration(overview.elapsed)};
    if (overview.ranks > 1) {
        facts.push_back(counted(overview.ranks, "rank"));
    }
    facts.push_back(counted(overview.threads, "thread"));
    if (overview.intervals > 0) {
        facts.push_back(counted(overview.intervals, "interval"));
    }
    facts.emplace_back(word_for(overview.state));
    if (!overview.warnings.empty()) {
        facts.push_back(counted(std::ssize(overview.warnings), "warning") + " (see stepprof info)");
    }
    const std::string command = overview.first ? printable(overview.first->command) : "";
    return terminal.styled(elided(command, terminal.width), Style::Bold) + "\n" +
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

std::vector<Column> columns_of(const Profile& profile, bool threaded) {
    const bool flat = profile.query.flat;
    std::vector<Column> columns{
        {"region", Kind::Name},
        {"calls", Kind::Number},
        {"total", Kind::Number, threaded && !flat ? 3 : 0},
        {"self", Kind::Number, flat ? 0 : 2},
        {"threads", Kind::Number, 5},
        {"mean", Kind::Number, flat ? 3 : 1},
        {"max", Kind::Number, flat ? 3 : 0},
        {"share", Kind::Number},
        {"", Kind::Text, 1},
        {"shortest", Kind::Number, 6},
        {"longest", Kind::Number, 6},
    };
    for (const std::string& counter : profile.counters) {
        columns.push_back({printable(counter), Kind::Number});
    }
    columns.push_back({"over steps", Kind::Text, 2});
    return columns;
}

/// In a tree, how much of the elapsed time the slowest thread was in the region. In a flat profile,
/// the region's own part of all the work. Nothing where idle workers would mislead.
std::optional<double> share_of(const Row& row, const Section& section, bool flat) {
    if (row.path == model::kEmptyPath && section.threads > 1) {
        return std::nullopt;
    }
    return flat ? ratio(row.exclusive, section.work) : ratio(row.max_inclusive, section.elapsed);
}

std::vector<Cell> cells_of(const Row& row, std::string name, const Section& section, bool flat) {
    const bool outside = row.path == model::kEmptyPath;
    const auto when = [](bool shown, std::string text) {
        return Cell{shown ? std::move(text) : ""};
    };
    const bool threaded = section.threads > 1;
    const auto share = share_of(row, section, flat);
    std::vector<Cell> cells{
        {std::move(name), outside ? Style::Dim : Style::Plain},
        when(!outside, format_count(row.calls)),
        duration_cell(row.inclusive),
        duration_cell(row.exclusive),
        when(threaded, format_count(row.threads)),
        when(threaded, format_duration(row.mean_inclusive())),
        when(threaded, format_duration(row.max_inclusive)),
        when(share.has_value(), format_percent(share.value_or(0))),
        {bar(share.value_or(0), kBarWidth), Style::Accent},
        outside ? Cell{} : duration_cell(row.shortest),
        outside ? Cell{} : duration_cell(row.longest),
    };
    for (const auto& counter : row.counters) {
        cells.push_back(counter ? Cell{format_count(flat ? counter->exclusive : counter->inclusive)}
                                : Cell{std::string{kAbsent}, Style::Dim});
    }
    cells.push_back({section.steps > 1 ? sparkline(row.trend, kSparkWidth) : "", Style::Accent});
    return cells;
}

std::string regions_table(const Profile& profile, const Section& section,
                          const Terminal& terminal) {
    std::vector<std::size_t> depths;
    for (const Row& row : section.rows) {
        std::size_t& depth = depths.emplace_back();
        for (auto path = row.path; path != model::kEmptyPath; path = profile.paths[path].parent) {
            ++depth;
        }
    }
    const std::vector<std::string> branches = tree_branches(depths);
    Table table{columns_of(profile, section.threads > 1)};
    for (std::size_t i = 0; i < section.rows.size(); ++i) {
        const Row& row = section.rows[i];
        std::string name = depths[i] == 0 ? std::string{kOutsideRegions}
                                          : branches[i] + region_name(profile.paths[row.path].name);
        table.add(cells_of(row, std::move(name), section, profile.query.flat));
    }
    return table.render(terminal);
}

std::string values_table(const Section& section, const Terminal& terminal) {
    Table table{{{"value", Kind::Name},
                 {"count", Kind::Number},
                 {"mean", Kind::Number},
                 {"min", Kind::Number, 1},
                 {"max", Kind::Number, 1},
                 {"last", Kind::Number}}};
    const auto number = [](double value) { return Cell{fmt::format("{:.4g}", value)}; };
    for (const model::Value& value : section.values) {
        table.add({{region_name(value.name)},
                   {format_count(value.count)},
                   number(value.sum / static_cast<double>(value.count)),
                   number(value.min),
                   number(value.max),
                   number(value.last)});
    }
    return table.render(terminal);
}

std::string legend(const Profile& profile, bool threaded, const Terminal& terminal) {
    std::vector<std::string> sentences;
    if (threaded) {
        sentences.emplace_back(
            "Calls, total and self are sums over threads; mean and max are totals "
            "per thread.");
        sentences.emplace_back(profile.query.flat ? "Share is self over the time in all regions."
                                                  : "Share is max over the elapsed time.");
    }
    if (!profile.counters.empty()) {
        sentences.push_back(fmt::format("Counters are {}; - is not measured.",
                                        profile.query.flat ? "exclusive" : "inclusive"));
    }
    return sentences.empty() ? "" : "\n" + terminal.paragraph(joined(sentences, " "), Style::Dim);
}

} // namespace

std::string report_table(const analysis::Reading& reading, std::size_t hidden_rows,
                         const Terminal& terminal) {
    const Profile& profile = reading.profile;
    std::string text = run_heading(reading.overview, terminal);
    bool threaded = false;
    for (const Section& section : profile.sections) {
        text += "\n";
        std::string title = section_title(section, profile.query.by);
        if (title.empty() && profile.query.selection.by_label()) {
            title = "selected";
        }
        if (!title.empty()) {
            title += ": " + format_duration(section.elapsed);
            title += section.steps > 1 ? " in " + counted(section.steps, "step") : "";
            text += terminal.paragraph(title, Style::Bold);
        }
        text += regions_table(profile, section, terminal);
        if (!section.values.empty()) {
            text += "\n" + values_table(section, terminal);
        }
        threaded |= section.threads > 1;
    }
    return text + legend(profile, threaded, terminal) + hidden_rows_note(hidden_rows, terminal);
}

} // namespace stepprof::render
