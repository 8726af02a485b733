#include "analysis/compare/speedup.hpp"

#include "analysis/query/top.hpp"
#include "analysis/statistics/median.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::analysis {
namespace {

using ByWorkers = std::map<std::int64_t, std::vector<const Reading*>>;

/// At one number of workers, over the repeats that have the path.
struct Timings {
    std::vector<double> times;
    /// Sums of the lead threads' times, as shares of the section's elapsed time.
    double exclusive_share = 0;
    double inclusive_share = 0;
};

using TimingsByWorkers = std::map<std::int64_t, Timings>;

struct PathTimings {
    TimingsByWorkers timings;
    bool idle = false;
    bool start_up = false;
};

/// Paths of all runs get ids in the order in which they are met, so that ordering the ids along
/// each path keeps the first run's tree and puts what others add in its place.
struct PhaseTimings {
    std::optional<std::string> name;
    TimingsByWorkers total;
    model::PathTable table;
    std::map<std::vector<model::PathId>, PathTimings> paths;

    void add(std::int64_t workers, const Profile& profile, const Section& section,
             Nanoseconds elapsed) {
        total[workers].times.push_back(static_cast<double>(elapsed));
        const auto share = [&](Nanoseconds time) {
            return ratio(time, elapsed) / static_cast<double>(section.ranks);
        };
        const std::vector<bool> in_start_up = start_up_paths(profile.paths.all());
        double unexplained = ratio(section.running, elapsed);
        for (const Row& row : section.rows) {
            if (!row.over_ranks.known) {
                throw Error{"a speedup needs each region's slowest rank, which a run with --reduce "
                            "nodes has only for the whole of it, once it has ended; leave out "
                            "--phase, --steps and --by, or record with --reduce classes"};
            }
            std::vector<model::PathId> ids;
            for (std::string& region : profile.names(row)) {
                ids.push_back(table.intern({ids.empty() ? model::kEmptyPath : ids.back(),
                                            std::move(region), Category::User, "", 0}));
            }
            PathTimings& path = paths[ids];
            path.idle |= row.idle;
            path.start_up = in_start_up[static_cast<std::size_t>(row.path)];
            Timings& timings = path.timings[workers];
            timings.times.push_back(static_cast<double>(row.over_ranks.max));
            timings.exclusive_share += share(row.lead_exclusive);
            timings.inclusive_share += share(row.lead_inclusive);
            unexplained -= path.start_up ? 0 : share(row.lead_exclusive);
        }
        // Ranks that start late or end early are outside every region meanwhile.
        if (constexpr double rounding = 1e-9; std::abs(unexplained) > rounding) {
            Timings& outside = paths[{}].timings[workers];
            outside.exclusive_share += unexplained;
            outside.inclusive_share += unexplained;
        }
    }
};

std::optional<Prediction> predict(const std::vector<Scaling>& points,
                                  const ScalingOptions& options) {
    if (!options.predict) {
        return std::nullopt;
    }
    std::vector<Measurement> measurements;
    for (const Scaling& point : points) {
        const auto workers = static_cast<double>(point.workers);
        const double scale = options.weak ? 1 : workers;
        if (point.elapsed > 0) {
            measurements.push_back({workers, scale * static_cast<double>(point.elapsed.value_or(0)),
                                    scale * point.noise});
        }
    }
    if (measurements.size() < kLeastModelPoints || points.back().elapsed.value_or(0) == 0) {
        return std::nullopt;
    }
    const Measurement& last = measurements.back();
    const GrowthModel partial = fit_growth(std::span{measurements}.first(measurements.size() - 1));
    Prediction prediction{fit_growth(measurements), std::nullopt, partial.at(last.x) / last.y - 1};
    const auto workers = static_cast<double>(*options.predict);
    const double time = prediction.model.at(workers) / (options.weak ? 1 : workers);
    if (time > 0 && time < static_cast<double>(kLargestFigure)) {
        prediction.elapsed = std::llround(time);
    }
    return prediction;
}

void relate(Scaling& point, const Scaling& base, bool weak) {
    if (base.elapsed.value_or(0) == 0 || point.elapsed.value_or(0) == 0) {
        return;
    }
    const double more = ratio(point.workers, base.workers);
    const double speedup =
        ratio(base.elapsed.value_or(0), point.elapsed.value_or(0)) * (weak ? more : 1);
    point.speedup = speedup;
    point.efficiency = speedup / more;
    if (!weak && base.workers == 1 && point.workers > 1) {
        point.karp_flatt = (1 / speedup - 1 / more) / (1 - 1 / more);
    }
}

ScalingCurve curve_of(const TimingsByWorkers& timings, const ByWorkers& runs,
                      const ScalingOptions& options) {
    std::vector<Scaling> points;
    for (const auto& [workers, repeats] : runs) {
        Scaling& point = points.emplace_back();
        point.workers = workers;
        if (const auto found = timings.find(workers);
            found != timings.end() && !found->second.times.empty()) {
            const std::vector<double>& times = found->second.times;
            point.repeats = std::ssize(times);
            point.elapsed = whole_median(times);
            point.shortest = std::llround(*std::min_element(times.begin(), times.end()));
            point.longest = std::llround(*std::max_element(times.begin(), times.end()));
            point.noise = standard_deviation(times);
        }
        relate(point, points.front(), options.weak);
    }
    return {points, predict(points, options)};
}

ScalingCurve total_curve(const TimingsByWorkers& timings, const ByWorkers& runs,
                         const ScalingOptions& options) {
    ScalingCurve curve = curve_of(timings, runs, options);
    for (Scaling& point : curve.points) {
        if (point.efficiency) {
            point.loss = point.inclusive_loss = 1 - *point.efficiency;
        }
    }
    return curve;
}

/// With perfect scaling a region would take its first share of the first time, which is that share
/// of the present time times the efficiency.
void attribute_loss(ScalingCurve& curve, const TimingsByWorkers& timings,
                    const std::vector<Scaling>& total) {
    const auto share = [&](const Scaling& run, double Timings::*sum) {
        const auto found = timings.find(run.workers);
        return found != timings.end() ? found->second.*sum / static_cast<double>(run.repeats) : 0;
    };
    for (std::size_t i = 0; i < total.size(); ++i) {
        if (const std::optional<double> efficiency = total[i].efficiency) {
            const auto loss = [&, kept = *efficiency](double Timings::*sum) {
                return share(total[i], sum) - share(total.front(), sum) * kept;
            };
            curve.points[i].loss = loss(&Timings::exclusive_share);
            curve.points[i].inclusive_loss = loss(&Timings::inclusive_share);
        }
    }
}

std::vector<SpeedupRow> losers_among(const std::vector<SpeedupRow>& rows) {
    constexpr double least_loss = 0.01;
    constexpr std::size_t most_losers = 5;
    const auto loss = [](const SpeedupRow& row) {
        return row.curve.points.back().loss.value_or(0);
    };
    std::vector<SpeedupRow> losers;
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(losers),
                 [&](const SpeedupRow& row) { return loss(row) >= least_loss; });
    std::stable_sort(losers.begin(), losers.end(),
                     [&](const auto& left, const auto& right) { return loss(left) > loss(right); });
    losers.resize(std::min(losers.size(), most_losers));
    return losers;
}

SpeedupSection section_of(const PhaseTimings& phase, const ByWorkers& runs,
                          const ScalingOptions& options) {
    SpeedupSection section{phase.name, total_curve(phase.total, runs, options), {}, {}};
    for (const auto& [ids, path] : phase.paths) {
        SpeedupRow& row = section.rows.emplace_back(
            SpeedupRow{phase.table.names(ids.empty() ? model::kEmptyPath : ids.back()),
                       curve_of(path.timings, runs, options), path.idle, path.start_up});
        if (!path.start_up) {
            attribute_loss(row.curve, path.timings, section.total.points);
        }
    }
    std::stable_partition(section.rows.begin(), section.rows.end(),
                          [](const auto& row) { return !row.path.empty(); });
    section.losers = losers_among(section.rows);
    return section;
}

Nanoseconds running_time(const Reading& reading) {
    Nanoseconds time = 0;
    for (const Section& section : reading.profile.sections) {
        time += section.running;
    }
    return time;
}

/// Of the whole run, or without MPI's start-up of what is selected.
Nanoseconds elapsed_of(const Reading& reading) {
    const Selection& selection = reading.profile.query.selection;
    return selection.by_label() || !selection.ranks.empty() ? running_time(reading)
                                                            : reading.overview.elapsed;
}

std::optional<std::string> start_up_warning(const Reading& reading, std::int64_t workers) {
    constexpr double large_part = 0.1;
    Nanoseconds start_up = 0;
    for (const Section& section : reading.profile.sections) {
        start_up += section.elapsed - section.running;
    }
    const double part = ratio(start_up, elapsed_of(reading));
    if (part < large_part || elapsed_of(reading) == running_time(reading)) {
        return std::nullopt;
    }
    return fmt::format("MPI's start-up and shutdown take {} of the run at {}, and are in its "
                       "speedup but in no region's loss",
                       format_percent(part), workers);
}

} // namespace

std::int64_t ScalingOptions::workers_of(const Overview& overview) const {
    const auto parameter = overview.params.find(over);
    std::optional<std::int64_t> workers;
    if (over == "workers") {
        workers = overview.workers;
    } else if (parameter != overview.params.end()) {
        workers = to_integer(parameter->second);
    } else if (over == "ranks" || over == "threads") {
        workers = over == "ranks" ? overview.ranks : overview.team;
    } else {
        throw Error{fmt::format("it has no parameter {}; record with --param {}=N", quote(over),
                                printable(over))};
    }
    if (workers.value_or(0) < 1) {
        throw Error{"its " + quote(over) + " is not a whole number of at least 1"};
    }
    return workers.value_or(1);
}

void require_points(std::size_t points, const ScalingOptions& options) {
    if (points < 2) {
        throw Error{fmt::format("every run has the same {}, and a speedup needs two numbers of "
                                "workers; if that is wrong, record with --param workers=N",
                                printable(options.over))};
    }
    if (options.predict && points < kLeastModelPoints) {
        throw Error{fmt::format("--predict: too few points: a model needs runs at {} numbers of "
                                "workers, and there are {}",
                                kLeastModelPoints, points)};
    }
}

Speedup speedup_profile(const std::vector<Reading>& readings, const ScalingOptions& options) {
    ByWorkers runs;
    for (const Reading& reading : readings) {
        runs[options.workers_of(reading.overview)].push_back(&reading);
    }
    require_points(runs.size(), options);

    Speedup result{options, readings.front().profile.query.by.phase, {}, {}, {}};
    TimingsByWorkers elapsed;
    std::vector<PhaseTimings> phases;
    std::map<std::optional<std::string>, std::size_t> positions;
    for (const auto& [workers, repeats] : runs) {
        for (const Reading* reading : repeats) {
            elapsed[workers].times.push_back(static_cast<double>(elapsed_of(*reading)));
            for (const Section& section : reading->profile.sections) {
                const auto [position, added] =
                    positions.try_emplace(section.group.phase, phases.size());
                if (added) {
                    phases.emplace_back().name = section.group.phase;
                }
                phases[position->second].add(workers, reading->profile, section,
                                             result.by_phase ? section.running
                                                             : elapsed_of(*reading));
            }
        }
        if (const auto& crowding = repeats.front()->overview.crowding) {
            result.warnings.push_back(fmt::format(
                "the run with {} had {} on {}",
                counted(repeats.front()->overview.workers, "worker"),
                counted(crowding->threads, "thread"), counted(crowding->cores, "core")));
        }
    }
    if (const auto warning =
            start_up_warning(*runs.rbegin()->second.front(), runs.rbegin()->first)) {
        result.warnings.push_back(*warning);
    }
    result.runs = total_curve(elapsed, runs, options);
    for (const PhaseTimings& phase : phases) {
        result.sections.push_back(section_of(phase, runs, options));
    }
    return result;
}

void keep_top(Speedup& speedup, std::size_t count) {
    for (SpeedupSection& section : speedup.sections) {
        keep_costliest(section.rows, count, [](const SpeedupRow& row) {
            Nanoseconds longest = 0;
            for (const Scaling& point : row.curve.points) {
                longest = std::max(longest, point.elapsed.value_or(0));
            }
            return row.idle ? 0 : longest;
        });
    }
}

} // namespace stepprof::analysis
