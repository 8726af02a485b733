#include "analysis/query/profile.hpp"

#include "analysis/query/top.hpp"
#include "utils/base/error.hpp"
#include "utils/base/function_names.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::analysis {

std::optional<std::size_t> Profile::figure_named(const std::optional<std::string>& counter) const {
    const auto found = std::find(counters.begin(), counters.end(), counter);
    if (found != counters.end()) {
        return found - counters.begin();
    }
    if (counter || !measured.times) {
        throw Error{fmt::format("it has no {}; its counters are {}",
                                counter ? "counter " + quote(*counter) : "times",
                                counters.empty() ? "none" : joined(counters, ", "))};
    }
    return std::nullopt;
}

std::vector<std::string> Profile::names(const Row& row) const {
    std::vector<std::string> result = paths.names(row.path);
    if (query.callers) {
        std::reverse(result.begin(), result.end());
    }
    return result;
}

std::vector<bool> start_up_paths(const std::vector<model::Path>& paths) {
    std::vector<bool> inside(paths.size());
    for (std::size_t id = 1; id < paths.size(); ++id) {
        inside[id] = paths[id].category == Category::MpiStartup ||
                     inside[static_cast<std::size_t>(paths[id].parent)];
    }
    return inside;
}

std::vector<std::string> timer_cost_warnings(const Profile& profile) {
    constexpr double large_part = 0.1;
    constexpr double least_share = 0.01;
    constexpr std::size_t most_warnings = 5;
    constexpr std::size_t widest_path = 100;

    struct Sums {
        Nanoseconds cost = 0;
        Nanoseconds measured = 0;
    };
    std::map<model::PathId, Sums, std::greater<>> regions;
    Nanoseconds work = 0;
    for (const Section& section : profile.sections) {
        work += section.work;
        for (const Row& row : section.rows) {
            if (profile.counts_once(row)) {
                Sums& sums = regions[row.path];
                sums.cost += row.timer_cost;
                sums.measured += row.inclusive + (profile.query.compensate ? row.timer_cost : 0);
            }
        }
    }
    // A child has a higher id than its parent, so the regions that cause the cost come first.
    std::vector<std::string> warnings;
    for (const auto& [path, sums] : regions) {
        const double part = ratio(sums.cost, sums.measured);
        if (path != model::kEmptyPath && part >= large_part && sums.cost >= kMillisecond &&
            ratio(sums.measured, work) >= least_share && warnings.size() < most_warnings) {
            warnings.push_back(fmt::format(
                "timers take about {:.0f}% of the measured time of '{}'; {}", 100 * part,
                elided_at_start(
                    abridged(printable(joined(profile.paths.names(path), " / ")), widest_path),
                    widest_path),
                profile.query.compensate ? "what is left is only an estimate"
                                         : "report --compensate takes that out"));
        }
    }
    return warnings;
}

void keep_top(Profile& profile, std::size_t count) {
    for (Section& section : profile.sections) {
        keep_costliest(section.rows, count, [flat = profile.query.flat](const Row& row) {
            return row.idle ? -1 : (flat ? row.exclusive : row.over_ranks.max);
        });
    }
}

} // namespace stepprof::analysis
