#include "analysis/render/json_values.hpp"
#include "analysis/viewer/base64.hpp"
#include "analysis/viewer/parts.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>

namespace stepprof::viewer {
namespace {

const char* step_noun(const analysis::StepSeries& series) {
    return series.ticks ? "tick" : "step";
}

Json step_spans(const std::vector<analysis::StepLabel>& steps, std::size_t width) {
    Json spans = Json::array();
    for (std::size_t first = 0; first < steps.size(); first += width) {
        const analysis::StepLabel& last = steps[std::min(first + width, steps.size()) - 1];
        spans.push_back({{"first", steps[first].number}, {"last", last.number}});
        if (last.phase && last.phase == steps[first].phase) {
            spans.back()["phase"] = printable(last.phase.value_or(""));
        }
    }
    return spans;
}

template <class Number>
Json block_means(const std::vector<Number>& values, const Blocks& blocks) {
    Json means = Json::array();
    for (std::size_t block = 0; block < blocks.count(); ++block) {
        const auto part = std::span{values}.subspan(blocks.first(block),
                                                    blocks.last(block) - blocks.first(block) + 1);
        means.push_back(std::llround(std::accumulate(part.begin(), part.end(), 0.0) /
                                     static_cast<double>(part.size())));
    }
    return means;
}

Json grid_layer(Json fields, const std::vector<float>& cells) {
    fields["cells"] = base64_floats(cells);
    return fields;
}

} // namespace

Json series_part(const analysis::StepSeries& series, const Detail& detail, RegionTable& regions) {
    if (series.steps.empty()) {
        return nullptr;
    }
    std::vector<double> all(series.steps.size());
    std::vector<std::pair<double, model::PathId>> costs;
    for (const auto& [path, times] : series.times) {
        std::transform(all.begin(), all.end(), times.begin(), all.begin(), std::plus{});
        costs.emplace_back(std::accumulate(times.begin(), times.end(), 0.0), path);
    }
    std::sort(costs.rbegin(), costs.rend());
    costs.resize(std::min(costs.size(), detail.series_regions));

    const Blocks blocks{series.steps.size(), detail.series_points};
    Json rows = Json::array();
    for (const auto& [cost, path] : costs) {
        rows.push_back({{"region", regions.index_of(series.paths[path])},
                        {"times", block_means(series.times.at(path), blocks)}});
    }
    const Json joined =
        blocks.width() > 1
            ? Json(fmt::format("A point is the mean of {} {}s.", blocks.width(), step_noun(series)))
            : Json(nullptr);
    return {{"noun", step_noun(series)},
            {"steps", step_spans(series.steps, blocks.width())},
            {"elapsed", block_means(series.elapsed, blocks)},
            {"all", block_means(all, blocks)},
            {"rows", std::move(rows)},
            {"reduced", sentences({kept_of(costs.size(), series.times.size(), "region"), joined})}};
}

Json grid_part(const RunFigures& run, RegionTable& regions) {
    const StepGrid& grid = run.grid;
    if (grid.steps.empty()) {
        return nullptr;
    }
    constexpr std::array<const char*, StepGrid::FirstRegion> names{"computation", "MPI", "elapsed"};
    Json layers = Json::array();
    for (std::size_t i = 0; i < grid.layers.size(); ++i) {
        const std::vector<float>& cells = grid.layers[i];
        if (i >= names.size()) {
            layers.push_back(
                grid_layer({{"region", regions.index_of(grid.regions[i - names.size()])}}, cells));
        } else if (i != StepGrid::Mpi ||
                   std::any_of(cells.begin(), cells.end(), [](float time) { return time > 0; })) {
            layers.push_back(grid_layer({{"name", names[i]}}, cells));
        }
    }
    const Blocks rows = grid.rows();
    Json ranks = Json::array();
    for (std::size_t row = 0; row < rows.count(); ++row) {
        ranks.push_back(
            {{"first", grid.ranks[rows.first(row)]}, {"last", grid.ranks[rows.last(row)]}});
    }
    std::vector<std::string> sides;
    if (rows.width() > 1) {
        sides.push_back(fmt::format("{} ranks", rows.width()));
    }
    if (grid.steps_per_column > 1) {
        sides.push_back(fmt::format("{} {}s", grid.steps_per_column, step_noun(run.series)));
    }
    const Json blocks = sides.empty()
                            ? Json(nullptr)
                            : Json("A cell is the largest of " + joined(sides, " and ") + ".");
    return {{"noun", step_noun(run.series)},
            {"ranks", std::move(ranks)},
            {"steps", step_spans(grid.steps, grid.steps_per_column)},
            {"layers", std::move(layers)},
            {"reduced", sentences({blocks})}};
}

} // namespace stepprof::viewer
