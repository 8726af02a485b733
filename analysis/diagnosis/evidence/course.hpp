#pragma once

// What only the periods of a run show: a straggler that moves, and when something began.

#include "analysis/diagnosis/evidence/excess.hpp"

namespace stepprof::diagnosis {

/// An interval that a dump has ended.
struct Step {
    std::string phase;
    std::int64_t number = 0;
    Time elapsed = 0; ///< Of the slowest rank, without MPI's start-up.
    Time waiting = 0; ///< In MPI, as a mean over the ranks.
};

/// A path's figures in one step.
struct Point {
    float most = 0; ///< The exclusive time of any thread.
    float mean = 0; ///< Over the threads that ever run it.
    float loss = 0; ///< The busiest worker's time in it, less the mean of its crew.
};

struct Course {
    std::vector<Excesses> excesses; ///< For each crew, summed over the periods.
    /// For each crew, its members' useful time, summed likewise. Periods show more of the waiting
    /// that is not recorded than the totals do.
    std::vector<std::vector<Time>> busy;
    std::vector<Step> steps;
    std::map<PathId, std::vector<Point>> points; ///< Only of paths with a hundredth of the time.
    /// For those paths, how much of each thread's time lies in later rather than in earlier steps.
    std::map<PathId, std::map<ThreadKey, double>> drift;
};

/// Takes the same snapshots as the totals have come from, and holds one period at a time.
class CourseBuilder {
public:
    CourseBuilder(const Totals& totals, const std::vector<Crew>& crews, Selection selection);

    void add(const model::Snapshot& snapshot);
    [[nodiscard]] Course finish() &&;

private:
    struct Watched {
        std::int64_t threads = 0;
        double steps = 0;     ///< In which it has run,
        double positions = 0; ///< and the sum of their positions.
        std::map<ThreadKey, std::pair<double, double>> moments = {}; ///< Of time, and by position.
    };

    void close_period();
    void add_step(Step step, const std::map<PathId, Time>& losses);

    const Totals& totals_;
    const std::vector<Crew>& crews_;
    Selection selection_;
    model::PathTable paths_; ///< A copy, with the same ids.
    std::map<PathId, Watched> watched_;
    std::map<ThreadKey, Nanoseconds> head_starts_; ///< What is still to be taken off.
    Course course_;
    std::int64_t index_ = -1;
    std::optional<Step> step_;
    bool merged_ = false;
    ThreadCosts costs_;
};

/// What a crew's losses count for in the whole job. Those of threads are a mean over the ranks,
/// whose differences the crew of ranks accounts for.
double weight_of(const Crew& crew, const Totals& totals);

} // namespace stepprof::diagnosis
