#pragma once

#include "analysis/query/profile_builder.hpp"
#include "analysis/statistics/growth_model.hpp"

#include <optional>
#include <string>
#include <vector>

namespace stepprof::analysis {

struct ScalingOptions {
    bool weak = false;            ///< The work grows with the workers.
    std::string over = "workers"; ///< Or "ranks", "threads" or a parameter's name.
    std::optional<std::int64_t> predict = {};

    /// A run's place on the axis. Throws an Error if it lacks the parameter.
    [[nodiscard]] std::int64_t workers_of(const Overview& overview) const;
};

/// A time at one number of workers, against the same at the fewest. Repeats give their median.
struct Scaling {
    std::int64_t workers = 0;
    std::int64_t repeats = 0;
    std::optional<Nanoseconds> elapsed;  ///< Nothing where the path does not occur.
    std::optional<Nanoseconds> shortest; ///< Of the repeats.
    std::optional<Nanoseconds> longest;
    double noise = 0; ///< Their standard deviation.
    /// In weak scaling, how much more work is done in a given time.
    std::optional<double> speedup;
    std::optional<double> efficiency;
    /// The serial fraction that would explain it. Only for strong scaling from one worker.
    std::optional<double> karp_flatt;
    /// The part of the elapsed time that perfect scaling would not have needed. The exclusive
    /// losses of a section's rows add up to that of its total, which is 1 less its efficiency, but
    /// for that of MPI's start-up.
    std::optional<double> loss;
    std::optional<double> inclusive_loss;
};

struct Prediction {
    GrowthModel model; ///< Of the time, or in strong scaling of the time times the workers.
    std::optional<Nanoseconds> elapsed; ///< Nothing where the model gives no time.
    /// How far a model that is fitted without the most workers misses their time, as a fraction.
    double held_out_error = 0;
};

struct ScalingCurve {
    std::vector<Scaling> points; ///< One for each number of workers.
    std::optional<Prediction> prediction;
};

struct SpeedupRow {
    std::vector<std::string> path;
    ScalingCurve curve; ///< From the slowest thread's inclusive time.
    bool idle = false;  ///< As in a Row, of any run.
    bool start_up = false;
};

struct SpeedupSection {
    std::optional<std::string> phase;
    ScalingCurve total;
    std::vector<SpeedupRow> rows; ///< Depth first, as in the run with the fewest workers.
    /// The rows with the largest exclusive loss at the most workers.
    std::vector<SpeedupRow> losers;
};

struct Speedup {
    ScalingOptions options;
    bool by_phase = false;
    ScalingCurve runs; ///< Over all phases.
    std::vector<SpeedupSection> sections;
    std::vector<std::string> warnings;
};

/// The readings are grouped by phase or not at all, and have times. Those with equal workers count
/// as repeats. Throws an Error if there are too few numbers of workers.
Speedup speedup_profile(const std::vector<Reading>& readings, const ScalingOptions& options = {});

/// Throws an Error if so many numbers of workers are too few for what is asked.
void require_points(std::size_t points, const ScalingOptions& options);

/// Keeps the `count` rows of each section that take longest in any run.
void keep_top(Speedup& speedup, std::size_t count);

} // namespace stepprof::analysis
