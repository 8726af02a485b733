#include "analysis/diagnosis/stored_runs.hpp"

#include <algorithm>

namespace stepprof::diagnosis {

Results trace_of(const analysis::Run& run, const Selection& selection) {
    try {
        return {.trace =
                    std::make_shared<trace::Trace>(run, trace::Query{selection}, run.on_damage()),
                .runs = {run.path().string()}};
    } catch (const trace::NothingTraced& error) {
        return {.obstacle = error.what()};
    }
}

StoredRuns::StoredRuns(std::vector<analysis::Run> runs, Options options, const Knowledge& knowledge)
    : runs_{std::move(runs)}, options_{std::move(options)} {
    std::vector<std::int64_t> workers(runs_.size());
    for (std::size_t i = 0; i < runs_.size() && runs_.size() > 1; ++i) {
        series_.push_back(source_of(runs_[i], options_.selection).read({}));
        require_times(series_.back(), runs_[i].path().string());
        workers[i] = series_.back().overview.workers;
    }
    const auto most = std::max_element(workers.begin(), workers.end());
    const auto chosen = static_cast<std::size_t>(most - workers.begin());
    const auto command_of = [this](std::size_t run) {
        return series_.empty() ? ""
                               : series_[run].overview.first.value_or(model::Process{}).command;
    };
    for (std::size_t i = runs_.size(); i-- > 0 && options_.with_trace;) {
        const bool is_alike = workers[i] == *most && command_of(i) == command_of(chosen);
        traced_ = is_alike && trace::has_trace(runs_[i]) ? i : traced_;
    }
    if (*most == *std::min_element(workers.begin(), workers.end())) {
        series_.clear();
    }
    for (std::size_t i = 0; i < runs_.size() && series_.empty(); ++i) {
        if (i != chosen && i != traced_) {
            unused_.push_back(runs_[i].path().string());
        }
    }
    const analysis::Run& subject = runs_[chosen];
    subject_ = observe(source_of(subject, options_.selection), knowledge.waits);
}

bool StoredRuns::offers(Experiment::Kind kind) const {
    using Kind = Experiment::Kind;
    return kind == Kind::Profile || (kind == Kind::Speedup && !series_.empty()) ||
           (kind == Kind::Trace && traced_);
}

std::optional<Results> StoredRuns::perform(const Experiment& experiment) {
    if (experiment.kind == Experiment::Kind::Trace) {
        return trace_of(runs_[traced_.value_or(0)], options_.selection);
    }
    Results results{.run = subject_};
    if (experiment.kind == Experiment::Kind::Speedup) {
        results.series = series_;
        for (const analysis::Run& run : runs_) {
            results.runs.push_back(run.path().string());
        }
    }
    return results;
}

} // namespace stepprof::diagnosis
