#pragma once

#include "analysis/compare/changes.hpp"

#include <fmt/format.h>

namespace stepprof::render {

inline constexpr std::string_view kWholeStep = "(whole step)";

/// As in "slower from step 60".
inline std::string describe_pattern(const analysis::Changes& changes,
                                    const analysis::Pattern& pattern) {
    const std::string_view unit = changes.ticks ? "tick" : "step";
    const std::int64_t first = changes.steps[pattern.first].number;
    const bool up = pattern.after > pattern.before;
    if (pattern.kind == analysis::Pattern::Kind::Periodic) {
        return fmt::format("spikes every {} {}s from {}",
                           changes.steps[pattern.first + pattern.period].number - first, unit,
                           first);
    }
    if (pattern.kind == analysis::Pattern::Kind::Trend) {
        return fmt::format("{} trend over {}s {} to {}", up ? "rising" : "falling", unit, first,
                           changes.steps[pattern.last].number);
    }
    return fmt::format("{} from {} {}", up ? "slower" : "faster", unit, first);
}

} // namespace stepprof::render
