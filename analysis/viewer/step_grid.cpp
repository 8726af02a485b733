#include "analysis/viewer/step_grid.hpp"

#include <cmath>
#include <limits>

namespace stepprof::viewer {

StepGridBuilder::StepGridBuilder(analysis::Query query, std::vector<Rank> ranks, std::size_t steps,
                                 std::vector<std::string> regions, const Detail& detail)
    : query_{std::move(query)} {
    grid_.regions = std::move(regions);
    grid_.ranks = std::move(ranks);
    grid_.most_rows = detail.grid_rows;
    grid_.layers.resize(StepGrid::FirstRegion + grid_.regions.size());
    const std::size_t columns =
        std::clamp<std::size_t>(detail.grid_cells / std::max<std::size_t>(1, grid_.rows().count()),
                                1, detail.series_points);
    grid_.steps_per_column = Blocks{steps, columns}.width();
}

StepGridBuilder::Sums& StepGridBuilder::enter(const model::Process& process) {
    const std::int64_t number = query_.by.tick ? process.index : process.step;
    if (process.index != latest_index_ &&
        (grid_.steps.empty() || grid_.steps.back().number != number)) {
        close_step();
        grid_.steps.push_back(
            {number, process.phase.empty() ? std::nullopt : std::optional{process.phase}});
    }
    latest_index_ = process.index;

    Sums& sums = step_[process.key.rank];
    sums.times.resize(grid_.layers.size());
    sums.times[StepGrid::Elapsed] += process.end - process.begin;
    sums.merged |= process.first_index != process.index;
    return sums;
}

/// For each path, the layers that its exclusive time counts in.
std::vector<std::vector<std::size_t>>
StepGridBuilder::layers_of(const std::vector<model::Path>& paths) const {
    std::vector<std::vector<std::size_t>> result;
    for (const model::Path& path : paths) {
        std::vector<std::size_t>& layers = result.emplace_back();
        if (path.category == Category::User || is_mpi(path.category)) {
            layers.push_back(is_mpi(path.category) ? StepGrid::Mpi : StepGrid::Computation);
        }
        const auto region = std::find(grid_.regions.begin(), grid_.regions.end(), path.name);
        if (region != grid_.regions.end()) {
            layers.push_back(StepGrid::FirstRegion +
                             static_cast<std::size_t>(region - grid_.regions.begin()));
        }
    }
    return result;
}

void StepGridBuilder::add(const model::Snapshot& snapshot) {
    const model::Ending wanted = query_.by.tick ? model::Ending::Tick : model::Ending::Dump;
    std::vector<const model::Process*> processes;
    for (const model::Process& process : snapshot.processes) {
        if (process.ending == wanted && process.key.process == 0 &&
            analysis::selects(query_.selection, process)) {
            processes.push_back(&process);
        }
    }
    std::map<model::ProcessKey, std::vector<const model::Sample*>> samples;
    for (const model::Sample& sample : snapshot.samples) {
        // A worker thread that is outside every region is idle.
        if (sample.path != model::kEmptyPath || sample.key.thread == 0) {
            samples[sample.key.owner].push_back(&sample);
        }
    }
    const auto layers = layers_of(snapshot.paths);
    for (const model::Process* process : processes) {
        Sums& sums = enter(*process);
        for (const model::Sample* sample : samples[process->key]) {
            for (const std::size_t layer : layers[static_cast<std::size_t>(sample->path)]) {
                sums.times[layer] += sample->exclusive;
            }
        }
    }
}

void StepGridBuilder::close_step() {
    if (grid_.steps.empty()) {
        return;
    }
    const Blocks rows = grid_.rows();
    const std::size_t column = (grid_.steps.size() - 1) / grid_.steps_per_column;
    for (std::vector<float>& layer : grid_.layers) {
        layer.resize((column + 1) * rows.count(), std::numeric_limits<float>::quiet_NaN());
    }
    for (const auto& [rank, sums] : step_) {
        const auto place = std::lower_bound(grid_.ranks.begin(), grid_.ranks.end(), rank);
        if (sums.merged || place == grid_.ranks.end() || *place != rank) {
            continue;
        }
        const std::size_t row = rows.of(static_cast<std::size_t>(place - grid_.ranks.begin()));
        for (std::size_t layer = 0; layer < sums.times.size(); ++layer) {
            float& cell = grid_.layers[layer][column * rows.count() + row];
            cell = std::fmax(cell, static_cast<float>(sums.times[layer]));
        }
    }
    step_.clear();
}

StepGrid StepGridBuilder::finish() && {
    close_step();
    return std::move(grid_);
}

} // namespace stepprof::viewer
