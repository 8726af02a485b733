#pragma once

// What the table, the Markdown and the plot of a diff all say.

#include "analysis/compare/diff.hpp"
#include "analysis/render/table.hpp"

namespace stepprof::render {

/// Each is empty where there is nothing to say.
struct DiffCells {
    std::string before;
    std::string after;
    std::string change;
    std::string relative;
    std::string interval;
    std::string verdict;
    std::string changed;
    std::string calls;
    std::string per_call;
    Style style = Style::Plain;
};

DiffCells diff_cells(const analysis::Diff& diff, const analysis::DiffRow& row);

/// As in "base (median of 5 runs)".
std::string describe_side(const analysis::Diff& diff, const analysis::Diff::Origin& side);

/// As in "phase solve", or "elapsed".
std::string total_name(const analysis::Diff& diff, const analysis::DiffSection& section);

/// That with its figures and its verdict.
std::string describe_total(const analysis::Diff& diff, const analysis::DiffSection& section);

/// The two sides' values of a fact.
std::string describe_values(const std::vector<std::string>& values);

/// The gate's outcome and its reason. Empty if there is no gate.
std::string describe_gate(const analysis::Diff& diff);

std::string diff_legend(const analysis::Diff& diff);

} // namespace stepprof::render
