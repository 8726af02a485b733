#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Efficiency;
using analysis::EfficiencySection;
using Kind = Column::Kind;

std::string worker_name(const Efficiency& efficiency, const model::ThreadKey& worker) {
    return efficiency.over_threads
               ? fmt::format("rank {} thread {}", worker.owner.rank, worker.thread)
               : fmt::format("rank {}", worker.owner.rank);
}

std::string hierarchy_table(const Efficiency& efficiency, const EfficiencySection& section,
                            const Terminal& terminal) {
    struct Line {
        std::size_t depth;
        std::string name;
        std::optional<double> value;
        std::string meaning;
    };
    const std::size_t top = section.global ? 2 : 1;
    const auto& steps = section.steps;
    std::vector<Line> lines{
        {1, "global", section.global, ""},
        {top, "parallel", section.parallel,
         format_duration(section.mean_useful) + " is useful, on average"},
        {top + 1, "load balance", section.load_balance,
         worker_name(efficiency, section.busiest) + " has the most, " +
             format_duration(section.max_useful)},
        {top + 1, "communication", section.communication, "low if even that one waits"},
        {top + 2, "serialization", steps ? steps->serialization : std::nullopt,
         "low if the busiest one changes"},
        {top + 2, "transfer", steps ? steps->transfer : std::nullopt,
         "low if the busiest of an interval waits too"},
        {2, "computation scaling", section.computation_scaling, "low if the useful time has grown"},
    };
    std::erase_if(lines, [](const Line& line) { return !line.value; });
    std::vector<std::size_t> depths(lines.size());
    std::transform(lines.begin(), lines.end(), depths.begin(),
                   [](const Line& line) { return line.depth; });
    const std::vector<std::string> branches = tree_branches(depths);

    Table table{{{"efficiency", Kind::Text}, {""}, {"", Kind::Text, 1}, {"", Kind::Text, 2}}};
    for (std::size_t i = 0; i < lines.size(); ++i) {
        table.add({{branches[i] + lines[i].name},
                   percent_cell(lines[i].value),
                   efficiency_bar(lines[i].value),
                   {lines[i].meaning, Style::Dim}});
    }
    return lines.empty() ? "No time was spent there.\n" : table.render(terminal);
}

std::string stragglers_of(const Efficiency& efficiency, const EfficiencySection& section,
                          const Terminal& terminal) {
    constexpr double good = 0.9;
    constexpr std::size_t most_named = 4;
    if (!section.steps || section.steps->balance >= good) {
        return "";
    }
    const analysis::StepEfficiency& steps = *section.steps;
    std::vector<std::string> names;
    for (const analysis::Straggler& straggler :
         std::span{steps.stragglers}.first(std::min(steps.stragglers.size(), most_named))) {
        names.push_back(fmt::format("{} in {}", worker_name(efficiency, straggler.worker),
                                    format_count(straggler.intervals)));
    }
    return "\n" + terminal.paragraph(
                      fmt::format("{}Within the {} the balance is {}. The busiest is {}{}.",
                                  steps.balance < good * section.load_balance.value_or(0)
                                      ? "The straggler moves, which the sums hide. "
                                      : "",
                                  counted(steps.intervals, "interval"),
                                  format_percent(steps.balance), joined(names, ", "),
                                  steps.stragglers.size() > most_named ? ", and others" : ""));
}

} // namespace

std::string efficiency_table(const Efficiency& efficiency, const Terminal& terminal) {
    const analysis::EfficiencyQuery& query = efficiency.query;
    const auto block = [&](const std::string& name, const EfficiencySection& section) {
        const std::string title =
            fmt::format("{}{}: {} on {}", query.region ? region_name(*query.region) + " in " : "",
                        name, format_duration(section.elapsed),
                        counted(section.workers, efficiency.over_threads ? "thread" : "rank"));
        return terminal.paragraph(title, Style::Bold) +
               hierarchy_table(efficiency, section, terminal) +
               stragglers_of(efficiency, section, terminal) + "\n";
    };
    const std::string selected = printable(format_selection(query.selection));
    std::string text = block(selected.empty() ? "the run" : selected, efficiency.whole);
    for (const EfficiencySection& section : efficiency.phases) {
        text += block(phase_name(section.phase), section);
    }
    std::string legend = efficiency.over_threads
                             ? "Useful time is outside MPI, and for a worker thread inside regions."
                             : "Useful time is what a rank's first thread spends outside MPI.";
    if (efficiency.over_threads && efficiency.whole.workers > 1) {
        legend += " The first thread's wait for its team counts as useful, unless --region names a "
                  "region inside the team.";
    }
    legend += " MPI's start-up and shutdown are left out.";
    if (!efficiency.whole.steps) {
        legend += " Splitting communication takes intervals that all workers end together.";
    }
    return text + terminal.paragraph(legend, Style::Dim);
}

} // namespace stepprof::render
