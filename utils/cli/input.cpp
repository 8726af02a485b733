#include "utils/cli/input.hpp"

#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"

#include <fmt/format.h>

namespace stepprof::cli {
namespace {

std::string why_empty(const analysis::Overview& overview, const analysis::Query& query) {
    if (query.by.tick) {
        return "it has no ticks; record with --every to get them";
    }
    if (!overview.first) {
        return overview.state == analysis::RunState::Running
                   ? "nothing has been published yet"
                   : "it has no interval that can be read";
    }
    std::vector<std::string> phases;
    phases.reserve(overview.phases.size());
    for (const analysis::PhaseCount& phase : overview.phases) {
        phases.push_back(quote(phase.name));
    }
    const auto& wanted = query.selection.phase;
    if (wanted && std::find(phases.begin(), phases.end(), quote(*wanted)) == phases.end()) {
        return fmt::format("it has no phase {}; its phases are {}", quote(*wanted),
                           phases.empty() ? "none" : elided(joined(phases, ", "), 200));
    }
    return query.selection.by_label() || !query.selection.ranks.empty()
               ? "nothing in it matches the selected phase, steps and ranks"
               : "the ranks, steps or window that it was recorded with have left everything out";
}

constexpr std::string_view kMerged =
    "some intervals were merged, and count under the phase and step of the last of them";

Error nothing_selected(const analysis::Run& run, analysis::Overview overview,
                       const analysis::Query& query) {
    const std::string path = run.path();
    // The files that the selection has passed over may have further phases.
    if (query.selection.phase && (query.selection.steps || !query.selection.ranks.empty())) {
        overview = survey_run(analysis::Run::open(
            path, [](const std::string&) {}, run.crew()));
    }
    const bool merged = overview.merged > 0 && query.selection.by_label();
    return Error{fmt::format("{}: {}{}{}", path, why_empty(overview, query), merged ? "; " : "",
                             merged ? kMerged : "")};
}

void tell_of_shortfalls(const std::string& path, const analysis::Run& run,
                        const analysis::Overview& overview, const analysis::Query& query) {
    if (overview.merged > 0 &&
        (query.selection.by_label() || query.by.phase || query.by.interval)) {
        tell(fmt::format("{}: {}", path, kMerged));
    }
    if (const auto reduced = overview.reduced.description()) {
        tell(fmt::format("{} is {}", path, *reduced));
    }
    // Those of a run of our own were printed while it was recorded.
    if (run.is_imported()) {
        for (const std::string& warning : overview.warnings) {
            tell(fmt::format("{}: {}", path, warning));
        }
    }
    if (!overview.missing_ranks.empty()) {
        tell(fmt::format("{} has nothing from {} of its {} ranks: {}", path,
                         overview.missing_ranks.size(), overview.ranks,
                         elided(format_ranks(overview.missing_ranks), 60)));
    }
}

analysis::Overview visit_run(const analysis::Run& run, const analysis::Visit& take,
                             model::Series series, const Selection& selection = {}) {
    analysis::OverviewBuilder overview;
    const auto visit = [&](const model::Snapshot& snapshot) {
        overview.add(snapshot);
        take(snapshot);
    };
    return overview.finish(run.listing(), run.for_each(series, visit, selection));
}

analysis::Reading read_selected(const analysis::Run& run, const analysis::Query& query) {
    analysis::Reading reading = analysis::read_run(run, query);
    require_selected(run, reading);
    tell_of_shortfalls(run.path(), run, reading.overview, query);
    return reading;
}

/// What sets runs apart that should be repeats.
std::optional<std::string_view>
difference_among(const std::vector<const analysis::Reading*>& readings) {
    const analysis::Overview& first = readings.front()->overview;
    for (const analysis::Reading* reading : readings) {
        const analysis::Overview& other = reading->overview;
        if (first.workers != other.workers) {
            return "workers";
        }
        if (first.params != other.params) {
            return "parameters";
        }
        if (first.first && other.first && first.first->command != other.first->command) {
            return "commands";
        }
    }
    return std::nullopt;
}

} // namespace

void Input::declare(Arguments& arguments) {
    arguments.flag("--skip-damaged", "Read on past damaged or missing files", skip_damaged_);
}

analysis::OnDamage Input::on_damage() const {
    return [skip = skip_damaged_](const std::string& problem) {
        if (!skip) {
            throw Error{problem + "; use --skip-damaged to read the rest"};
        }
        tell(problem + "; reading the rest");
    };
}

analysis::Reading Input::read(const std::string& path, const analysis::Query& query) const {
    return read_selected(analysis::Run::open(path, on_damage(), crew()), query);
}

analysis::Overview Input::survey(const std::string& path,
                                 const std::function<void(const model::Snapshot&)>& take,
                                 model::Series series) const {
    const analysis::Run run = analysis::Run::open(path, on_damage(), crew());
    return take ? visit_run(run, take, series) : survey_run(run, series);
}

analysis::Overview Input::visit(const std::string& path, const Selection& selection,
                                const std::function<void(const model::Snapshot&)>& take) const {
    bool selected = false;
    const analysis::Run run = analysis::Run::open(path, on_damage(), crew());
    const auto visit = [&](const model::Snapshot& snapshot) {
        for (const model::Process& process : snapshot.processes) {
            selected |= analysis::selects(selection, process);
        }
        take(snapshot);
    };
    analysis::Overview overview = visit_run(run, visit, model::Series::Interval, selection);
    const analysis::Query query{.selection = selection, .by = {}};
    if (!selected) {
        throw nothing_selected(run, overview, query);
    }
    tell_of_shortfalls(path, run, overview, query);
    return overview;
}

std::vector<analysis::Reading> Input::read_repeats(const std::string& path,
                                                   const analysis::Query& query) const {
    std::vector<analysis::Reading> readings;
    for (const analysis::Run& run : analysis::Run::open_repeats(path, on_damage(), crew())) {
        readings.push_back(read_selected(run, query));
        const analysis::RunState state = readings.back().overview.state;
        if (state != analysis::RunState::Complete && !query.selection.steps) {
            tell(fmt::format("{} is {}, so its times may be short", run.path().string(),
                             word_for(state)));
        }
    }
    tell_of_estimates(path, readings.front().overview);
    return readings;
}

void require_selected(const analysis::Run& run, const analysis::Reading& reading) {
    if (reading.profile.sections.empty()) {
        throw nothing_selected(run, reading.overview, reading.profile.query);
    }
}

void tell_of_estimates(const std::string& path, const analysis::Overview& overview) {
    if (overview.thinned) {
        tell(path + ": the times of its hottest regions are estimates; `stepprof report` gives "
                    "their errors");
    }
    if (overview.sampled) {
        tell(path +
             ": its sampled functions are left out here; `stepprof report --flat` shows them");
    }
}

void check_repeats(const std::string& path, const std::vector<const analysis::Reading*>& repeats) {
    if (const auto difference = difference_among(repeats)) {
        tell(fmt::format("the runs in {} differ in their {}, so they may not be repeats", path,
                         *difference));
    }
}

} // namespace stepprof::cli
