#pragma once

#include "analysis/compare/changes.hpp"
#include "analysis/render/cells.hpp"

#include <fmt/format.h>

namespace stepprof::render {

inline constexpr std::string_view kWholeStep = "(whole step)";

/// Its number, and its phase where the number alone would not do.
inline std::string describe_step(const analysis::Changes& changes,
                                 const analysis::ChangedSeries& series, std::size_t position) {
    return std::to_string(changes.steps[position].number) +
           (changes.numbers_rise ? "" : " of " + phase_name(changes.phase_of(series, position)));
}

/// As in "slower from step 60".
inline std::string describe_pattern(const analysis::Changes& changes,
                                    const analysis::ChangedSeries& series,
                                    const analysis::Pattern& pattern) {
    const std::string_view unit = changes.ticks ? "tick" : "step";
    const std::string first = describe_step(changes, series, pattern.first);
    const std::string last = describe_step(changes, series, pattern.last);
    const bool up = pattern.after > pattern.before;
    if (pattern.kind == analysis::Pattern::Kind::Periodic) {
        const bool to_the_end = pattern.last + pattern.period >= changes.steps.size();
        return fmt::format("spikes every {} {}s from {}{}", changes.period_of(pattern), unit, first,
                           to_the_end ? "" : " to " + last);
    }
    if (pattern.kind == analysis::Pattern::Kind::Trend) {
        return fmt::format("{} trend over {}s {} to {}", up ? "rising" : "falling", unit, first,
                           last);
    }
    return fmt::format("{} from {} {}", up ? "slower" : "faster", unit, first);
}

} // namespace stepprof::render
