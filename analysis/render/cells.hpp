#pragma once

// Wording that the tables share.

#include "analysis/query/overview.hpp"
#include "analysis/render/table.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <optional>

namespace stepprof::render {

inline constexpr std::string_view kOutsideRegions = "(outside regions)";
inline constexpr std::string_view kAbsent = "-";

inline std::string region_name(std::string_view name) {
    return name.empty() ? "(no name)" : printable(name);
}

inline std::string phase_name(const std::optional<std::string>& phase) {
    return phase ? "phase " + printable(*phase) : "no phase";
}

inline std::string state_of(const analysis::Overview& overview) {
    const bool stale = overview.state == analysis::RunState::Running && overview.age >= kSecond;
    return std::string{word_for(overview.state)} +
           (stale ? " (as of " + format_duration(overview.age) + " ago)" : "");
}

inline Cell duration_cell(const std::optional<Nanoseconds>& duration) {
    return duration ? Cell{format_duration(*duration)} : Cell{std::string{kAbsent}, Style::Dim};
}

inline double ratio(std::int64_t part, std::int64_t whole) {
    return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

inline std::string hidden_rows_note(std::size_t rows, const Terminal& terminal) {
    if (rows == 0) {
        return "";
    }
    return terminal.paragraph(counted(static_cast<std::int64_t>(rows), "smaller row") +
                                  " not shown; --top N shows more.",
                              Style::Dim);
}

} // namespace stepprof::render
