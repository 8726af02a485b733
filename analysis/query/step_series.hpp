#pragma once

#include "analysis/query/profile.hpp"

#include <map>

namespace stepprof::analysis {

struct StepLabel {
    std::int64_t number = 0;          ///< Of the step, or of the tick.
    std::optional<std::string> phase; ///< Of its first interval.
};

/// Each region's exclusive time in each step, summed over threads and averaged over ranks.
struct StepSeries {
    bool ticks = false; ///< The steps are ticks, each as long as the others.
    model::PathTable paths;
    std::vector<StepLabel> steps;
    std::vector<double> elapsed;                       ///< Of the slowest rank.
    std::map<model::PathId, std::vector<float>> times; ///< Idle time is left out.
    std::map<model::PathId, std::string> phases;       ///< Of each region; empty if it has several.
};

/// Takes the snapshots of the query's series, in order. Successive intervals with the same step are
/// one step. What no dump or tick has ended is left out, and so is what has been merged.
class StepSeriesBuilder {
public:
    explicit StepSeriesBuilder(Query query) : query_{std::move(query)} {
        series_.ticks = query_.by.tick;
    }

    void add(const model::Snapshot& snapshot);
    [[nodiscard]] StepSeries finish() &&;

private:
    struct Step {
        std::map<Rank, Nanoseconds> elapsed;
        bool merged = false;
    };

    void enter(const model::Process& process);
    void close_step();

    Query query_;
    StepSeries series_;
    std::int64_t latest_index_ = -1;
    std::optional<StepLabel> label_; ///< Of the step that is being added up.
    Step step_;
    std::map<model::PathId, Nanoseconds> sums_;
};

} // namespace stepprof::analysis
