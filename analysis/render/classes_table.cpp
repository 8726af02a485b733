#include "analysis/render/cells.hpp"
#include "analysis/render/classes.hpp"

namespace stepprof::render {
namespace {

using signature::Classification;
using signature::Metric;
using signature::RunClasses;

constexpr std::size_t kMembersWidth = 32;

std::string classes_counted(std::size_t count) {
    return counted(static_cast<std::int64_t>(count), "class");
}

std::string members_table(const RunClasses& run, bool by_step, const Terminal& terminal) {
    const Classification& all = by_step ? run.of_windows : run.of_ranks;
    const auto list = by_step ? steps_of_class : ranks_of_class;
    const std::vector<std::size_t> shown = shown_metrics(all);
    std::vector<Column> columns{{"class"},
                                {"size"},
                                {by_step ? "steps" : "ranks", Column::Kind::Name},
                                {"representative", Column::Kind::Text},
                                {"radius"}};
    for (const std::size_t metric : shown) {
        columns.push_back({elided(printable(all.points.metrics[metric].name()), 24),
                           Column::Kind::Number, static_cast<int>(columns.size())});
    }
    Table table{std::move(columns)};
    for (std::size_t number = 0; number < all.classes.size(); ++number) {
        const signature::Class& found = all.classes[number];
        std::vector<Cell> cells{{std::to_string(number)},
                                {format_count(std::ssize(found.members))},
                                {elided(list(run, found.members), kMembersWidth)},
                                {list(run, {found.representative}), Style::Accent},
                                {format_percent(found.radius)}};
        for (const std::size_t metric : shown) {
            cells.push_back({format_metric(all.points.metrics[metric], found.centroid[metric])});
        }
        table.add(std::move(cells));
    }
    return table.render(terminal);
}

std::string relevance_table(const Classification& all, const Terminal& terminal) {
    constexpr std::size_t most = 6;
    const auto& rows = all.relevance.rows;
    if (rows.empty()) {
        return "";
    }
    Table table{
        {{"metrics that vary", Column::Kind::Name}, {"spread"}, {"explains"}, {"separates"}}};
    for (const auto& row : std::span{rows}.first(std::min(rows.size(), most))) {
        table.add({{printable(all.points.metrics[row.metric].name()),
                    row.explains > 0 ? Style::Plain : Style::Dim},
                   {format_percent(row.spread)},
                   {row.explains > 0 ? format_percent(row.explains) : std::string{kAbsent}},
                   {all.classes.size() > 1 ? fmt::format("{:.2f}", row.separates) : ""}});
    }
    return "\n" + table.render(terminal);
}

std::string epochs_table(const RunClasses& run, const Terminal& terminal) {
    constexpr std::size_t most = 6;
    const std::size_t count = run.epochs.size();
    if (count < 2) {
        return "";
    }
    Table table{{{"steps", Column::Kind::Text},
                 {"error before", Column::Kind::Number, 1},
                 {"after", Column::Kind::Number, 1},
                 {"classes of ranks", Column::Kind::Name}}};
    for (const signature::Epoch& epoch : std::span{run.epochs}.first(std::min(count, most))) {
        std::vector<std::string> lists;
        std::transform(epoch.classes.begin(), epoch.classes.end(), std::back_inserter(lists),
                       format_ranks);
        table.add({{printable(epoch.span.phase) + " " +
                    span_of(epoch.span.first_step, epoch.span.last_step)},
                   percent_cell(epoch.error_before),
                   {format_percent(epoch.error)},
                   {elided(joined(lists, " | "), 2 * kMembersWidth)}});
    }
    const std::string rest = fmt::format(
        "The classes changed {} in all; a greater --window-length smooths out what comes and goes.",
        counted(static_cast<std::int64_t>(count) - 1, "time"));
    return "\n" + table.render(terminal) +
           (count > most ? terminal.paragraph(rest, Style::Dim) : "");
}

std::string classes_legend(const RunClasses& run, bool by_step) {
    std::string text = fmt::format(
        "Figures are means per rank{}. Groups that differ by less than {:g}% are one class.",
        run.steps > 0 ? " and step" : "", 100 * run.query.tolerance);
    if (run.work) {
        text += " Work is the value " + quote(*run.work) + ".";
    } else if (!run.values.empty()) {
        text += " No value counts as work; --work names one, such as " +
                quote(*run.values.begin()) + ".";
    }
    if (!run.query.with_times) {
        text += " Times are left out; --times adds them.";
    }
    if (!by_step && run.of_windows.classes.size() > 1) {
        text +=
            " --by step shows the " + classes_counted(run.of_windows.classes.size()) + " of steps.";
    }
    return text;
}

} // namespace

std::vector<std::size_t> shown_metrics(const Classification& all) {
    constexpr std::size_t most = 8;
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < all.points.metrics.size(); ++i) {
        if (all.points.metrics[i].kind == Metric::Kind::Intrinsic) {
            shown.push_back(i);
        }
    }
    const std::size_t intrinsics = shown.size();
    for (const signature::Relevance::Row& row : all.relevance.rows) {
        if (row.metric >= intrinsics && row.explains > 0 && shown.size() < most) {
            shown.push_back(row.metric);
        }
    }
    return shown;
}

std::string format_metric(const Metric& metric, double value) {
    constexpr double largest_count = 1e18;
    if (metric.kind == Metric::Kind::RegionTime && value < largest_count) {
        return format_duration(std::llround(value));
    }
    if (metric.kind == Metric::Kind::Intrinsic && metric.subject.ends_with("bytes") &&
        value < largest_count) {
        return format_bytes(std::llround(value));
    }
    return format_number(value >= 1000 ? std::round(value) : value);
}

std::string ranks_of_class(const RunClasses& run, const signature::Members& members) {
    std::vector<Rank> ranks;
    for (const std::size_t member : members) {
        ranks.push_back(run.ranks[member]);
    }
    return format_ranks(ranks);
}

std::string steps_of_class(const RunClasses& run, const signature::Members& members) {
    std::string text;
    const std::string* phase = nullptr;
    for (std::size_t begin = 0, end = 1; begin < members.size(); begin = end++) {
        const signature::Window& first = run.windows[members[begin]];
        while (end < members.size() && members[end] == members[end - 1] + 1 &&
               run.windows[members[end]].phase == first.phase) {
            ++end;
        }
        if (phase != nullptr && *phase == first.phase) {
            text += ",";
        } else {
            text += (phase != nullptr ? "; " : "") + printable(first.phase) +
                    (first.phase.empty() ? "" : " ");
        }
        text += span_of(first.first_step, run.windows[members[end - 1]].last_step);
        phase = &first.phase;
    }
    return text;
}

std::string classes_table(const RunClasses& run, bool by_step, const Terminal& terminal) {
    const Classification& all = by_step ? run.of_windows : run.of_ranks;
    const std::string_view window = run.query.window > 1 ? "window" : "step";
    const std::string title = counted(std::ssize(all.points.rows), by_step ? window : "rank") +
                              " in " + classes_counted(all.classes.size());
    return terminal.paragraph(title, Style::Bold) + members_table(run, by_step, terminal) +
           relevance_table(all, terminal) + (by_step ? "" : epochs_table(run, terminal)) + "\n" +
           terminal.paragraph(classes_legend(run, by_step), Style::Dim);
}

} // namespace stepprof::render
