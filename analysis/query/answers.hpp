#pragma once

// The answers of many processes to one request, with those that agree put together.

#include "analysis/run/actions.hpp"

namespace stepprof::analysis {

/// The threads that are in one call path.
struct StackGroup {
    std::vector<std::string> path;
    std::string file;
    std::int32_t line = 0;
    std::set<Rank> ranks = {};
    std::int64_t threads = 0;
    Range quiet = {};     ///< The time since their latest events.
    Range intervals = {}; ///< That their processes are in.
};

/// The smallest group comes first, since it is the likeliest to hold up the others.
std::vector<StackGroup> group_stacks(const Action& action);

struct ActuatorGroup {
    model::Actuator actuator;
    std::set<Rank> ranks;
};

/// By name and value.
std::vector<ActuatorGroup> group_actuators(const Action& action);

/// The latest that any process is in, of those that have not refused.
std::int64_t furthest_interval(const Action& action);

/// The most that the patterns match in any one process.
std::int64_t matched_regions(const Action& action);

} // namespace stepprof::analysis
