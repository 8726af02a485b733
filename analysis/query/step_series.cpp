#include "analysis/query/step_series.hpp"

#include "analysis/query/thread_tree.hpp"
#include "utils/base/units.hpp"

#include <algorithm>

namespace stepprof::analysis {

void StepSeriesBuilder::enter(const model::Process& process) {
    const std::int64_t number = series_.ticks ? process.index : process.step;
    if (process.index != latest_index_ && (!label_ || label_->number != number)) {
        close_step();
        label_ = {number, process.phase.empty() ? std::nullopt : std::optional{process.phase}};
    }
    latest_index_ = process.index;
    step_.elapsed[process.key.rank] += process.end - process.begin;
    step_.merged |= process.first_index != process.index;
}

void StepSeriesBuilder::add(const model::Snapshot& snapshot) {
    require_whole_pools(snapshot, query_.selection);
    const model::Ending wanted = series_.ticks ? model::Ending::Tick : model::Ending::Dump;
    std::map<model::ProcessKey, std::string_view> selected;
    for (const model::Process& process : snapshot.processes) {
        if (process.ending == wanted && process.key.process == 0 &&
            selects(query_.selection, process)) {
            enter(process);
            selected[process.key] = process.phase;
        }
    }
    std::vector<model::PathId> ids = series_.paths.adopt(snapshot.paths);
    for (model::PathId& id : ids) {
        id = query_.flat ? region_of(id, series_.paths) : id;
    }
    for (const model::Sample& sample : snapshot.samples) {
        const bool idle = sample.path == model::kEmptyPath && sample.key.thread != 0;
        if (const auto phase = selected.find(sample.key.owner); phase != selected.end() && !idle) {
            const model::PathId path = ids[static_cast<std::size_t>(sample.path)];
            sums_[path] += sample.exclusive;
            if (std::string& known = series_.phases.try_emplace(path, phase->second).first->second;
                known != phase->second) {
                known.clear();
            }
        }
    }
}

void StepSeriesBuilder::close_step() {
    if (label_ && !step_.merged) {
        Nanoseconds longest = 0;
        for (const auto& [rank, elapsed] : step_.elapsed) {
            longest = std::max(longest, elapsed);
        }
        for (const auto& [path, sum] : sums_) {
            std::vector<float>& times = series_.times[path];
            times.resize(series_.steps.size());
            times.push_back(static_cast<float>(ratio(sum, std::ssize(step_.elapsed))));
        }
        series_.steps.push_back(*label_);
        series_.elapsed.push_back(static_cast<double>(longest));
    }
    step_ = {};
    sums_.clear();
}

StepSeries StepSeriesBuilder::finish() && {
    close_step();
    for (auto& [path, times] : series_.times) {
        times.resize(series_.steps.size());
    }
    return std::move(series_);
}

} // namespace stepprof::analysis
