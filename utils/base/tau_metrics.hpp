#pragma once

// TAU's names for what it measures.

#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

/// Whether it is one of TAU's wall clocks, such as TIME.
bool is_tau_wall_clock(std::string_view metric);

/// All but the wall clocks in a value of TAU_METRICS, by PAPI's names for them.
///
/// Commas or bars separate them, or colons where there are none of those, and a backslash protects
/// the character after it. A double colon, as in perf::CYCLES, is part of a name.
std::vector<std::string> counters_in_tau_metrics(std::string_view metrics);

} // namespace stepprof
