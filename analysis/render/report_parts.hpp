#pragma once

// The parts that report_table() puts together.

#include "analysis/query/metric.hpp"
#include "analysis/query/profile.hpp"
#include "analysis/render/table.hpp"

namespace stepprof::render {

/// What a section's times are spread over.
enum class Over { Nothing, Threads, Ranks };

Over spread_of(const analysis::Section& section);

/// In a tree, how much of the elapsed time the slowest thread was in the region. In a flat profile,
/// the region's own part of all the work, or a sampled function's of the sampled time. Nothing
/// where idle workers would mislead.
std::optional<double> share_of(const analysis::Row& row, const analysis::Section& section,
                               bool flat);

/// Each row's name, with its branch of the tree.
std::vector<Cell> names_of(const analysis::Profile& profile, const analysis::Section& section);

std::string regions_table(const analysis::Profile& profile, const analysis::Section& section,
                          const Terminal& terminal);

/// Of the metrics and counters: as many tables as it takes to fit the terminal, and a line for
/// those that have no figure.
std::string figures_tables(const analysis::Profile& profile, const analysis::Section& section,
                           std::span<const analysis::Metric> metrics, const Terminal& terminal);

std::string values_table(const analysis::Section& section, bool has_last, const Terminal& terminal);

} // namespace stepprof::render
