#include "analysis/compare/changes.hpp"

#include "utils/base/error.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stepprof::analysis {

std::int64_t Changes::period_of(const Pattern& pattern) const {
    return numbers_rise ? steps[pattern.first + pattern.period].number - steps[pattern.first].number
                        : static_cast<std::int64_t>(pattern.period);
}

Changes find_changes(StepSeries series, double least_change) {
    constexpr double least_share = 0.01;
    if (series.steps.size() < kLeastSteps) {
        throw Error{fmt::format(
            "it has {}, and finding a change takes {}; steps come from stepprof_dump or "
            "--dump-after, and ticks from --every",
            counted(std::ssize(series.steps), series.ticks ? "whole tick" : "step"), kLeastSteps)};
    }
    Changes changes{series.ticks, least_change, std::move(series.steps), 0, {}, {}};
    changes.numbers_rise = std::is_sorted(
        changes.steps.begin(), changes.steps.end(),
        [](const StepLabel& left, const StepLabel& right) { return left.number < right.number; });
    changes.total.times = std::move(series.elapsed);
    if (!series.ticks) {
        changes.total.patterns = find_patterns(changes.total.times, least_change);
    }

    const auto sum_of = [](const std::vector<float>& times) {
        return std::accumulate(times.begin(), times.end(), 0.0);
    };
    double work = 0;
    for (const auto& [path, times] : series.times) {
        work += sum_of(times);
    }
    for (const auto& [path, times] : series.times) {
        if (sum_of(times) >= least_share * work) {
            ++changes.examined;
            ChangedSeries row{
                series.paths.names(path), {times.begin(), times.end()}, {}, series.phases.at(path)};
            row.patterns = find_patterns(row.times, least_change);
            if (!row.patterns.found.empty()) {
                changes.rows.push_back(std::move(row));
            }
        }
    }
    const auto cost = [](const ChangedSeries& row) {
        double largest = 0;
        for (const Pattern& pattern : row.patterns.found) {
            largest = std::max(largest, std::abs(pattern.added));
        }
        return largest;
    };
    std::stable_sort(changes.rows.begin(), changes.rows.end(),
                     [&](const auto& left, const auto& right) { return cost(left) > cost(right); });
    return changes;
}

} // namespace stepprof::analysis
