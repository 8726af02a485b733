#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

constexpr std::size_t kPhaseWidth = 13;
constexpr std::size_t kMostRegions = 3;
constexpr std::size_t kMostValues = 4;

/// The lines are printed as they come, so the widths cannot depend on the contents.
std::string leading_columns(model::Series series, std::string_view index, std::string_view phase,
                            std::string_view step, std::string_view elapsed) {
    if (series == model::Series::Tick) {
        return fmt::format("{:>8}  {:>8}", index, elapsed);
    }
    return fmt::format("{:>8}  {:{}}  {:>6}  {:>8}", index, elided(phase, kPhaseWidth), kPhaseWidth,
                       step, elapsed);
}

std::vector<std::string> largest_regions(const analysis::Profile& profile,
                                         const analysis::Section& section) {
    std::vector<std::string> regions;
    for (const analysis::Row& row : section.rows) {
        const double share = ratio(row.exclusive, section.work);
        const bool outside = row.path == model::kEmptyPath;
        if (!row.idle && share >= 0.01 && regions.size() < kMostRegions) {
            regions.push_back(fmt::format(
                "{} {:.0f}%", outside ? "(outside)" : region_name(profile.paths[row.path].name),
                100 * share));
        }
    }
    return regions;
}

std::vector<std::string> last_values(const analysis::Profile& profile,
                                     const analysis::Section& section) {
    std::vector<std::string> values;
    for (const model::Value& value : section.values) {
        if (profile.measured.last_values && values.size() < kMostValues) {
            values.push_back(region_name(value.name) + "=" + format_number(value.last));
        }
    }
    return values;
}

} // namespace

std::string watch_heading(model::Series series, const Terminal& terminal) {
    const std::string_view index = series == model::Series::Tick ? "tick" : "interval";
    const std::string line = leading_columns(series, index, "phase", "step", "elapsed") +
                             "  largest regions; last values";
    return terminal.styled(elided(line, terminal.width), Style::Bold) + "\n";
}

std::string watch_line(const analysis::Period& period, const analysis::Profile& profile,
                       const Terminal& terminal) {
    const analysis::Section none;
    const analysis::Section& section = profile.sections.empty() ? none : profile.sections.front();
    const model::Process* label = period.label();
    const std::string start = leading_columns(
        period.series, std::to_string(period.index),
        label != nullptr && !label->phase.empty() ? printable(label->phase) : kAbsent,
        label != nullptr ? std::to_string(label->step) : kAbsent, format_duration(section.elapsed));

    std::vector<std::string> regions = largest_regions(profile, section);
    std::vector<std::string> values = last_values(profile, section);
    const auto whole_line = [&] {
        const std::string_view between = !regions.empty() && !values.empty() ? "; " : "";
        const std::string rest = joined(regions, ", ").append(between) + joined(values, " ");
        return rest.empty() ? start : start + "  " + rest;
    };
    while (display_width(whole_line()) > terminal.width && regions.size() + values.size() > 1) {
        (regions.size() > 1 || values.empty() ? regions : values).pop_back();
    }

    std::string text = elided(whole_line(), terminal.width) + "\n";
    if (!period.missing_ranks.empty()) {
        text += terminal.paragraph("missing ranks: " + format_ranks(period.missing_ranks),
                                   Style::Bad, 10);
    }
    return text;
}

} // namespace stepprof::render
