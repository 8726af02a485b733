#pragma once

#include "analysis/compare/facts.hpp"
#include "analysis/compare/judgement.hpp"

#include <optional>
#include <string>
#include <vector>

namespace stepprof::analysis {

/// One side's figures for a path: summed over threads, mean over ranks, median of the repeats.
struct Cost {
    double amount = 0; ///< What is compared: the exclusive time, or the count of a counter.
    std::optional<Nanoseconds> exclusive;
    std::optional<double> calls;
};

/// What makes up most of a change.
enum class Changed { Calls, PerCall, Both };

std::string_view word_for(Changed changed);

struct DiffRow {
    std::vector<std::string> path;
    std::optional<Cost> before; ///< Nothing where no repeat has the path.
    std::optional<Cost> after;
    Judgement judgement;
    bool idle = false; ///< As in a Row.

    [[nodiscard]] double change() const {
        return after.value_or(Cost{}).amount - before.value_or(Cost{}).amount;
    }
    /// Nothing if it is the same, or there are no calls to go by.
    [[nodiscard]] std::optional<Changed> changed() const;
};

struct DiffSection {
    std::optional<std::string> phase;
    /// The elapsed time or the whole count, without MPI's start-up. It shows what is spread over
    /// many small regions, or has moved into an added one. It has no path and no calls.
    DiffRow total;
    /// Those that fail the gate first, and then the largest change. Exclusive figures are compared
    /// because their changes add up.
    std::vector<DiffRow> rows;
};

struct DiffSide {
    std::string label;
    std::vector<Reading> repeats; ///< At least one; grouped by phase or not at all.
};

struct DiffOptions {
    /// Each figure is first divided by the number of steps behind it, so that parts of different
    /// lengths can be compared.
    bool per_step = false;
    std::optional<std::string> counter = {}; ///< To compare in place of the time.
    std::optional<double> fail_above = {};

    /// Within which a figure is the same.
    [[nodiscard]] double threshold() const { return fail_above.value_or(0.05); }
};

struct Diff {
    struct Origin {
        std::string label;
        std::int64_t runs = 0;
        std::int64_t steps = 0; ///< Of the first run.
    };

    Origin before;
    Origin after;
    DiffOptions options;
    bool by_phase = false;
    std::vector<DifferingFact> facts;
    std::vector<DiffSection> sections;
    /// Only by phase, and with no rows: the total of all phases, which sees one that is added.
    DiffSection whole;
    Gate gate;
    /// A run that was cut short may look fast, so with one the gate does not pass.
    std::int64_t incomplete_runs = 0;

    /// The sections, after `whole` if there is one.
    [[nodiscard]] std::vector<const DiffSection*> parts() const;
};

/// Matches phases by name and regions by path. Throws an Error if a run lacks what is compared.
Diff compare(const DiffSide& before, const DiffSide& after, const DiffOptions& options);

/// Keeps the first `count` rows of each section, and of the others up to `more` that are added or
/// removed. Returns how many it has dropped.
std::size_t keep_top(Diff& diff, std::size_t count, std::size_t more);

} // namespace stepprof::analysis
