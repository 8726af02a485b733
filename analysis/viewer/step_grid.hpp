#pragma once

#include "analysis/query/step_series.hpp"
#include "analysis/viewer/detail.hpp"

namespace stepprof::viewer {

/// Each rank's time in each step, summed over its threads. Where a cell is a block of ranks or of
/// steps it holds the largest of them, so that one slow rank or step stays in sight.
struct StepGrid {
    /// The first layers. One for the exclusive time of each of `regions` follows.
    enum Layer : std::size_t { Computation, Mpi, Elapsed, FirstRegion };

    std::vector<std::string> regions;
    std::vector<Rank> ranks;
    std::vector<analysis::StepLabel> steps;
    std::size_t most_rows = 1;
    std::size_t steps_per_column = 1;
    /// Column after column. A cell of which nothing is known is NaN.
    std::vector<std::vector<float>> layers;

    [[nodiscard]] Blocks rows() const { return {ranks.size(), most_rows}; }
};

/// Takes the snapshots of the query's series, in order. Its steps are those of a StepSeries, except
/// that merged intervals leave empty cells.
class StepGridBuilder {
public:
    /// `ranks` ascend. `steps` is how many to expect, which settles the width of a column.
    StepGridBuilder(analysis::Query query, std::vector<Rank> ranks, std::size_t steps,
                    std::vector<std::string> regions, const Detail& detail);

    void add(const model::Snapshot& snapshot);
    [[nodiscard]] StepGrid finish() &&;

private:
    /// A rank's time in each layer, in the step that is being added up.
    struct Sums {
        std::vector<Nanoseconds> times;
        bool merged = false;
    };

    Sums& enter(const model::Process& process);
    [[nodiscard]] std::vector<std::vector<std::size_t>>
    layers_of(const std::vector<model::Path>& paths) const;
    void close_step();

    analysis::Query query_;
    StepGrid grid_;
    std::int64_t latest_index_ = -1;
    std::map<Rank, Sums> step_;
};

} // namespace stepprof::viewer
