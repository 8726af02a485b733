#pragma once

// A delay that is added to a region on purpose, to see whether the run waits for that region.

#include "utils/base/selection.hpp"
#include "utils/base/time.hpp"

#include <string>
#include <vector>

namespace stepprof {

inline constexpr std::size_t kMaxDelays = 64;

/// Before a region's name, it names the user value that has the seconds which were really added.
inline constexpr std::string_view kDelayValuePrefix = "delay:";

struct Delay {
    std::string region;
    Nanoseconds duration = 0; ///< For each call.
    Range ranks = {};
};

/// "REGION=DURATION" or "REGION=DURATION@RANKS", any number of them between commas. Throws an Error
/// for anything else.
std::vector<Delay> parse_delays(std::string_view text);

/// In the form that parse_delays() reads.
std::string format_delay(const Delay& delay);

} // namespace stepprof
