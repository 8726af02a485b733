#include "analysis/contract/contract.hpp"

#include "analysis/signature/points.hpp"
#include "utils/base/parse.hpp"

#include <cmath>

namespace stepprof::contract {

double Term::offset(double value, double grain) const {
    return signature::log_ratio(value, centroid, grain) / std::log1p(radius);
}

Term Term::scaled(double factor) const {
    return {centroid * factor, radius,
            bounds ? std::optional{Bounds{bounds->low * factor, bounds->high * factor}}
                   : std::nullopt};
}

double Stage::centroid(std::size_t intrinsic) const {
    return intrinsics[intrinsic].value_or(Term{}).centroid;
}

signature::Source Contract::source() const {
    return {.work = work ? std::optional{work->name} : std::nullopt,
            .clock = clock ? std::optional{clock->name} : std::nullopt};
}

Observation observe(const signature::Interval& interval, bool by_wall_clock) {
    double busy = 0;
    double elapsed = 0;
    double work = 0;
    Rank busiest = interval.ranks.begin()->first;
    for (const auto& [rank, sums] : interval.ranks) {
        busiest = sums.busy > busy ? rank : busiest;
        busy = std::max(busy, sums.busy);
        elapsed = std::max(elapsed, sums.elapsed);
        work = std::max(work, sums.counts[signature::kWork]);
    }
    signature::Intrinsics intrinsics = signature::mean_over_ranks(interval.ranks).intrinsics();
    intrinsics[signature::kWork] = work;
    const double time = by_wall_clock ? elapsed : busy;
    const double waiting = std::max(time - busy, 0.0);
    return {interval.index, interval.phase, interval.step, intrinsics, time, waiting, busiest};
}

std::optional<std::string_view> flaw_of(const signature::Interval& interval) {
    if (interval.held) {
        return "held for a change of an actuator";
    }
    if (interval.merged) {
        return "merged with earlier ones";
    }
    if (std::ssize(interval.ranks) + interval.left_out < interval.job_ranks) {
        return "ranks are missing";
    }
    if (!interval.timed) {
        return "the clock was not read";
    }
    return std::nullopt;
}

bool is_clock(std::string_view counter) {
    const std::string name = lower_case(counter);
    return name.find("clock") != std::string::npos &&
           (name.find("task") != std::string::npos || name.find("cpu") != std::string::npos);
}

} // namespace stepprof::contract
