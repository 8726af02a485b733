#include "analysis/query/answers.hpp"
#include "analysis/render/cells.hpp"
#include "analysis/render/control.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

Cell rank_set_cell(const std::set<Rank>& ranks) {
    return {elided(format_ranks({ranks.begin(), ranks.end()}), 40)};
}

Cell range_cell(const Range& range, std::string (*format)(std::int64_t)) {
    const std::string first = format(range.first);
    const std::string last = format(range.last);
    return {first == last ? first : first + " to " + last};
}

std::string stack_groups_table(const analysis::Action& action, const Terminal& terminal) {
    using enum Column::Kind;
    Table table{{{"ranks", Text},
                 {"threads", Number, 2},
                 {"interval", Number, 3},
                 {"still for"},
                 {"in", Path},
                 {"near", Text, 1}}};
    for (const analysis::StackGroup& group : analysis::group_stacks(action)) {
        table.add({rank_set_cell(group.ranks),
                   {format_count(group.threads)},
                   range_cell(group.intervals, format_count),
                   range_cell(group.quiet, format_duration),
                   path_cell(group.path),
                   {group.file.empty() ? "" : place_of(group.file, group.line), Style::Dim}});
    }
    return table.render(terminal);
}

std::string actuator_groups_table(const analysis::Action& action, const Terminal& terminal) {
    using enum Column::Kind;
    const std::vector<analysis::ActuatorGroup> groups = analysis::group_actuators(action);
    Table table{{{"actuator", Name}, {"value"}, {"least"}, {"greatest"}, {"ranks", Text}}};
    for (const auto& [actuator, ranks] : groups) {
        table.add({{printable(actuator.name)},
                   {fmt::format("{}", actuator.value)},
                   {fmt::format("{}", actuator.least)},
                   {fmt::format("{}", actuator.greatest)},
                   rank_set_cell(ranks)});
    }
    return groups.empty() ? terminal.paragraph("The program has registered no actuator.")
                          : table.render(terminal);
}

} // namespace

std::string action_table(const analysis::Action& action, const Terminal& terminal) {
    const model::Request& request = action.request;
    if (!action.is_done()) {
        return "";
    }
    std::string summary = fmt::format("{}: {}", printable(describe(request)), action.outcome());
    if (!request.patterns.empty()) {
        summary += ", for " + counted(analysis::matched_regions(action), "region") + " so far";
    }
    summary += "; " + counted(std::ssize(action.replies), "node") + " answered";
    if (request.verb != model::Verb::Stacks && request.verb != model::Verb::Actuators) {
        return terminal.paragraph(summary);
    }
    return (request.verb == model::Verb::Stacks ? stack_groups_table
                                                : actuator_groups_table)(action, terminal) +
           "\n" + terminal.paragraph(summary, Style::Dim);
}

} // namespace stepprof::render
