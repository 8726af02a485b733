#include "analysis/viewer/figures.hpp"

#include "analysis/diagnosis/conclusion.hpp"
#include "analysis/diagnosis/stored_runs.hpp"
#include "utils/base/error.hpp"
#include "utils/base/units.hpp"

namespace stepprof::viewer {
namespace {

using analysis::Query;
using analysis::Reading;

/// A run that is shown, with the readings of all its repeats.
struct Subject {
    const analysis::Run* run = nullptr;
    RunFigures figures;
    analysis::DiffSide side;
    std::int64_t workers = 0;
    bool has_times = false;
};

/// All that can be had from one pass over the intervals.
RunFigures read_totals(const analysis::Run& run, const Selection& selection) {
    RunFigures figures;
    analysis::OverviewBuilder overview;
    analysis::ProfileBuilder tree{{.selection = selection, .by = {}}};
    analysis::ProfileBuilder flat{
        {.selection = selection, .by = {}, .flat = true, .sampled = true}};
    analysis::ProfileBuilder by_rank{
        {.selection = selection, .by = {.rank = true}, .flat = true, .sampled = true}};
    analysis::TrafficBuilder traffic{selection};
    analysis::EfficiencyBuilder efficiency{{.selection = selection}};
    analysis::Reduced reduced;
    const auto skipped = run.for_each(model::Series::Interval, [&](const model::Snapshot& part) {
        overview.add(part);
        tree.add(part);
        flat.add(part);
        reduced.add(part);
        if (reduced.has_ranks()) {
            by_rank.add(part);
        }
        if (reduced.has_peers()) {
            traffic.add(part);
        }
        if (part.measured.times && reduced.has_ranks()) {
            efficiency.add(part);
        }
        figures.has_callers &= part.callees.empty();
    });
    figures.tree = {overview.finish(run.listing(), skipped), std::move(tree).finish()};
    figures.flat = std::move(flat).finish();
    if (!reduced.has_ranks()) {
        return figures;
    }
    figures.by_rank = std::move(by_rank).finish();
    figures.traffic = reduced.has_peers() ? std::move(traffic).finish() : analysis::Traffic{};
    if (figures.tree.profile.measured.times && !figures.tree.profile.sections.empty()) {
        figures.efficiency = std::move(efficiency).finish().whole;
    }
    return figures;
}

std::vector<std::string> costliest_regions(const analysis::Profile& flat, std::size_t count) {
    std::vector<std::string> names;
    for (const analysis::Row& row : flat.sections.front().rows) {
        if (names.size() < count && row.path != model::kEmptyPath &&
            row.basis != analysis::Row::Basis::Sampled) {
            names.push_back(flat.paths[row.path].name);
        }
    }
    return names;
}

/// A second pass, because only the totals tell which regions deserve a layer of the grid. Keeping
/// one for every region would take memory in proportion to the whole run.
void read_steps(const analysis::Run& run, const Detail& detail, RunFigures& figures) {
    const auto& [overview, profile] = figures.tree;
    Query query{.selection = profile.query.selection, .by = {}, .flat = true};
    query.by.tick = profile.steps < 2 && overview.ticks > 0 && !query.selection.by_label();
    const std::int64_t steps = query.by.tick ? overview.ticks : profile.steps;
    if (steps == 0) {
        return;
    }
    std::vector<Rank> ranks;
    ranks.reserve(figures.by_rank.sections.size());
    for (const analysis::Section& section : figures.by_rank.sections) {
        ranks.push_back(section.group.rank);
    }
    const bool has_ranks = overview.reduced.has_ranks();
    analysis::StepSeriesBuilder series{query};
    StepGridBuilder grid{query, std::move(ranks), static_cast<std::size_t>(steps),
                         costliest_regions(figures.flat, detail.grid_regions), detail};
    static_cast<void>(run.for_each(query.series(), [&](const model::Snapshot& snapshot) {
        series.add(snapshot);
        if (has_ranks) {
            grid.add(snapshot);
        }
    }));
    figures.series = std::move(series).finish();
    figures.grid = std::move(grid).finish();
}

void read_timeline(const analysis::Run& run, const TraceQuery& query, const Detail& detail,
                   RunFigures& figures) {
    const bool is_asked_for = query.compensate || query.window != Range{};
    if (!is_asked_for && !trace::has_trace(run)) {
        return;
    }
    const Selection& selection = figures.tree.profile.query.selection;
    try {
        const trace::Trace trace{run, {selection, query.window, query.compensate}, run.on_damage()};
        figures.timeline = make_timeline(trace, detail.timeline);
        if (query.with_source) {
            figures.sources = find_sources(*figures.timeline, query.source_folders,
                                           trace.started_unix(), detail.source_bytes);
        }
    } catch (const trace::NothingTraced& error) {
        if (is_asked_for && !run.listing().running) {
            throw;
        }
        figures.no_timeline = error.what();
    }
}

std::vector<Subject> subjects_of(const Operand& operand, const PageQuery& query,
                                 const CheckReading& check) {
    const analysis::ScalingOptions scaling = query.scaling.value_or(analysis::ScalingOptions{});
    std::map<std::int64_t, Subject> by_workers;
    for (const analysis::Run& run : operand.runs) {
        RunFigures figures = read_totals(run, query.selection);
        check(run, figures.tree);
        Subject& subject = by_workers[about(
            run.path().string(), [&] { return scaling.workers_of(figures.tree.overview); })];
        subject.side.repeats.push_back(figures.tree);
        if (subject.run == nullptr) {
            subject.run = &run;
            subject.workers = figures.tree.overview.workers;
            subject.has_times = figures.tree.profile.measured.times;
            subject.figures = std::move(figures);
        }
    }
    std::vector<Subject> subjects;
    for (auto& [workers, subject] : by_workers) {
        subject.figures.repeats = std::ssize(subject.side.repeats);
        subject.figures.label = subject.side.label =
            operand.label + (by_workers.size() > 1 ? ", " + counted(workers, "worker") : "");
        subjects.push_back(std::move(subject));
    }
    return subjects;
}

/// The cause of a wait may be on any rank, so all are read. A run's scaling is against those with
/// fewer workers.
diagnosis::Diagnosis diagnosis_of(const Subject& subject, const std::vector<Subject>& all,
                                  const PageQuery& query) {
    std::vector<analysis::Run> runs{*subject.run};
    for (const Subject& other : all) {
        if (other.has_times && other.workers < subject.workers) {
            runs.push_back(*other.run);
        }
    }
    const diagnosis::Knowledge knowledge = diagnosis::built_in_policy();
    diagnosis::StoredRuns stored{std::move(runs),
                                 {{query.selection.phase, query.selection.steps, {}},
                                  query.scaling && query.scaling->weak,
                                  query.trace.has_value()},
                                 knowledge};
    return diagnose(diagnosis::Catalogue{knowledge}, stored);
}

void add_comparisons(std::vector<Subject>& subjects, const PageQuery& query, PageFigures& page) {
    for (const Subject& subject : subjects) {
        for (const Reading& reading : subject.side.repeats) {
            if (query.scaling) {
                about(subject.side.label, [&] { reading.profile.require_times(); });
            } else if (!reading.profile.measured.times) {
                return;
            }
        }
    }
    for (const Subject& later : std::span{subjects}.subspan(1)) {
        page.diffs.push_back(analysis::compare(subjects.front().side, later.side, {}));
    }
    std::vector<Reading> readings;
    std::set<std::int64_t> workers;
    for (Subject& subject : subjects) {
        for (Reading& reading : subject.side.repeats) {
            workers.insert(reading.overview.workers);
            readings.push_back(std::move(reading));
        }
    }
    if (query.scaling || workers.size() > 1) {
        page.speedup =
            analysis::speedup_profile(readings, query.scaling.value_or(analysis::ScalingOptions{}));
    }
}

} // namespace

PageFigures read_figures(const std::vector<Operand>& operands, const PageQuery& query,
                         const CheckReading& check) {
    std::vector<Subject> subjects;
    for (const Operand& operand : operands) {
        std::vector<Subject> more = subjects_of(operand, query, check);
        std::move(more.begin(), more.end(), std::back_inserter(subjects));
    }
    PageFigures page;
    page.selection = query.selection;
    page.detail = query.detail.shared_among(subjects.size());
    add_comparisons(subjects, query, page);
    for (Subject& subject : subjects) {
        read_steps(*subject.run, page.detail, subject.figures);
        if (query.trace) {
            read_timeline(*subject.run, *query.trace, page.detail, subject.figures);
        }
        subject.figures.behaviour =
            read_behaviour(*subject.run, subject.figures.tree, query.behaviour, page.detail);
        if (subject.has_times) {
            subject.figures.diagnosis = diagnosis_of(subject, subjects, query);
        }
        page.runs.push_back(std::move(subject.figures));
    }
    return page;
}

} // namespace stepprof::viewer
