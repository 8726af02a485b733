#pragma once

// Each result as text to be read.

#include "analysis/compare/changes.hpp"
#include "analysis/compare/diff.hpp"
#include "analysis/compare/efficiency.hpp"
#include "analysis/compare/speedup.hpp"
#include "analysis/query/metric.hpp"
#include "analysis/query/profile_builder.hpp"
#include "analysis/render/heat_map.hpp"
#include "analysis/render/table.hpp"
#include "analysis/run/follower.hpp"

namespace stepprof::render {

/// `hidden_rows` is how many have been cut from the profile without the user's asking.
std::string report_table(const analysis::Reading& reading, std::size_t hidden_rows,
                         const Terminal& terminal, std::span<const analysis::Metric> metrics = {});

std::string info_table(const analysis::Overview& overview, const Terminal& terminal);

std::string diff_table(const analysis::Diff& diff, std::size_t hidden_rows,
                       const Terminal& terminal);

/// For a comment on a pull request.
std::string diff_markdown(const analysis::Diff& diff, std::size_t hidden_rows);

std::string efficiency_table(const analysis::Efficiency& efficiency, const Terminal& terminal);

std::string changes_table(const analysis::Changes& changes, std::size_t hidden_rows,
                          const Terminal& terminal);

std::string speedup_table(const analysis::Speedup& speedup, std::size_t hidden_rows,
                          const Terminal& terminal);

struct CommView {
    std::size_t rows = 0; ///< Of pairs, and of call sites.
    Measure measure = Measure::Bytes;
    bool by_size = false; ///< Lists the calls by size rather than by site.
};

std::string comm_table(const analysis::Traffic& traffic, const CommView& view,
                       const Terminal& terminal);

/// One line per period, in columns of fixed width. The profile is flat and ungrouped.
std::string watch_heading(model::Series series, const Terminal& terminal);
std::string watch_line(const analysis::Period& period, const analysis::Profile& profile,
                       const Terminal& terminal);

} // namespace stepprof::render
