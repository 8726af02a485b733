#pragma once

// Wording that the tables share.

#include "analysis/query/overview.hpp"
#include "analysis/render/table.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace stepprof::render {

inline constexpr std::string_view kOutsideRegions = "(outside regions)";
inline constexpr std::string_view kAbsent = "-";

inline constexpr std::size_t kBarWidth = 8;

inline std::string region_name(std::string_view name) {
    return name.empty() ? "(no name)" : printable(name);
}

inline std::string path_name(std::vector<std::string> path) {
    std::transform(path.begin(), path.end(), path.begin(), region_name);
    return path.empty() ? std::string{kOutsideRegions} : joined(path, " / ");
}

inline Cell path_cell(const std::vector<std::string>& path) {
    return {path_name(path), path.empty() ? Style::Dim : Style::Plain};
}

inline std::string file_name(const std::string& path) {
    return printable(path.substr(path.rfind('/') + 1));
}

/// As in "halo.c:42", or without a line as in "halo.c".
inline std::string place_of(const std::string& file, std::int64_t line) {
    return file_name(file) + (line > 0 ? ":" + std::to_string(line) : "");
}

/// The same, or without a line as in "solver+0x1a2b".
inline std::string place_of(const model::Site& site) {
    return site.line > 0 ? place_of(site.file, site.line)
                         : fmt::format("{}+{:#x}", file_name(site.module), site.offset);
}

/// As in "3-7", or "3".
inline std::string span_of(std::int64_t first, std::int64_t last) {
    return first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
}

/// A ratio as in "+12.3%", or from ten times on as in "×25".
inline std::string format_ratio(double ratio) {
    constexpr double largest = 1e15;
    if (ratio >= 10) {
        return ratio < largest ? "×" + format_count(std::llround(ratio)) : "×∞";
    }
    return (ratio > 1 ? "+" : "") + format_percent(ratio - 1);
}

inline Cell percent_cell(const std::optional<double>& fraction) {
    return {fraction ? format_percent(*fraction) : ""};
}

/// The bar of an efficiency.
inline Cell efficiency_bar(const std::optional<double>& efficiency) {
    constexpr double poor = 0.6;
    return {bar(efficiency.value_or(0), kBarWidth), efficiency < poor ? Style::Bad : Style::Accent};
}

inline std::string phase_name(const std::optional<std::string>& phase) {
    return phase ? "phase " + printable(*phase) : "no phase";
}

inline std::string state_of(const analysis::Overview& overview) {
    const bool stale = overview.state == analysis::RunState::Running && overview.age >= kSecond;
    return std::string{word_for(overview.state)} +
           (stale ? " (as of " + format_duration(overview.age) + " ago)" : "");
}

inline Cell absent_cell() {
    return {std::string{kAbsent}, Style::Dim};
}

inline Cell duration_cell(const std::optional<Nanoseconds>& duration) {
    return duration ? Cell{format_duration(*duration)} : absent_cell();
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
