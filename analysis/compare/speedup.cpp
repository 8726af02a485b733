#include "analysis/compare/speedup.hpp"

#include "analysis/compare/median.hpp"
#include "analysis/query/top.hpp"
#include "utils/base/error.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::analysis {
namespace {

using ByWorkers = std::map<std::int64_t, std::vector<const Reading*>>;
using Times = std::map<std::int64_t, std::vector<double>>;

std::vector<Scaling> scaling_of(const Times& times, const ByWorkers& runs) {
    std::vector<Scaling> points;
    for (const auto& [workers, repeats] : runs) {
        Scaling& point = points.emplace_back();
        point.workers = workers;
        if (const auto found = times.find(workers); found != times.end()) {
            point.elapsed = whole_median(found->second);
        }
        const Scaling& base = points.front();
        const auto before = static_cast<double>(base.elapsed.value_or(0));
        const auto after = static_cast<double>(point.elapsed.value_or(0));
        if (before > 0 && after > 0) {
            point.speedup = before / after;
            point.efficiency =
                *point.speedup * static_cast<double>(base.workers) / static_cast<double>(workers);
        }
    }
    return points;
}

/// Paths of all runs get ids in the order in which they are met, so that ordering the ids along
/// each path keeps the first run's tree and puts what others add in its place.
std::vector<SpeedupRow> rows_of(const ByWorkers& runs) {
    model::PathTable paths;
    std::map<std::vector<model::PathId>, Times> times;
    for (const auto& [workers, repeats] : runs) {
        for (const Reading* reading : repeats) {
            const Profile& profile = reading->profile;
            for (const Row& row : profile.sections.front().rows) {
                std::vector<model::PathId> ids;
                for (const std::string& name : profile.paths.names(row.path)) {
                    model::Path path;
                    path.parent = ids.empty() ? model::kEmptyPath : ids.back();
                    path.name = name;
                    ids.push_back(paths.intern(path));
                }
                times[ids][workers].push_back(static_cast<double>(row.max_inclusive));
            }
        }
    }
    std::vector<SpeedupRow> rows;
    rows.reserve(times.size());
    for (const auto& [ids, by_workers] : times) {
        rows.push_back({paths.names(ids.empty() ? model::kEmptyPath : ids.back()),
                        scaling_of(by_workers, runs)});
    }
    std::stable_partition(rows.begin(), rows.end(),
                          [](const auto& row) { return !row.path.empty(); });
    return rows;
}

} // namespace

Speedup speedup_profile(const std::vector<Reading>& readings) {
    ByWorkers runs;
    Times elapsed;
    for (const Reading& reading : readings) {
        runs[reading.overview.workers].push_back(&reading);
        const Selection& selection = reading.profile.query.selection;
        const bool whole = !selection.by_label() && selection.ranks.empty();
        elapsed[reading.overview.workers].push_back(static_cast<double>(
            whole ? reading.overview.elapsed : reading.profile.sections.front().elapsed));
    }
    if (runs.size() < 2) {
        throw Error{fmt::format("every run has {}, and a speedup needs two numbers of workers; if "
                                "that is wrong, record with --param workers=N",
                                counted(runs.begin()->first, "worker"))};
    }

    Speedup result;
    for (const Scaling& point : scaling_of(elapsed, runs)) {
        const std::vector<const Reading*>& repeats = runs[point.workers];
        result.runs.push_back({point, std::ssize(repeats)});
        result.has_workers |= repeats.front()->profile.sections.front().has_workers();
        if (const auto& crowding = repeats.front()->overview.crowding) {
            result.warnings.push_back(fmt::format(
                "the run with {} had {} on {}", counted(point.workers, "worker"),
                counted(crowding->threads, "thread"), counted(crowding->cores, "core")));
        }
    }
    result.rows = rows_of(runs);
    return result;
}

void keep_top(Speedup& speedup, std::size_t count) {
    keep_costliest(speedup.rows, count, [idle = speedup.has_workers](const SpeedupRow& row) {
        Nanoseconds longest = 0;
        for (const Scaling& point : row.points) {
            longest = std::max(longest, point.elapsed.value_or(0));
        }
        return idle && row.path.empty() ? 0 : longest;
    });
}

} // namespace stepprof::analysis
