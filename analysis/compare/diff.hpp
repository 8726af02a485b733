#pragma once

#include "analysis/query/profile.hpp"

#include <optional>
#include <string>
#include <vector>

namespace stepprof::analysis {

enum class Verdict { Added, Removed, Inconclusive };

std::string_view word_for(Verdict verdict);

/// One side's figures for a path: summed over threads, mean over ranks, median of the repeats.
struct Cost {
    Nanoseconds exclusive = 0;
    double calls = 0;
};

struct DiffRow {
    std::vector<std::string> path;
    std::optional<Cost> before; ///< Nothing where no repeat has the path.
    std::optional<Cost> after;

    [[nodiscard]] Nanoseconds change() const {
        return after.value_or(Cost{}).exclusive - before.value_or(Cost{}).exclusive;
    }
    [[nodiscard]] Verdict verdict() const;
};

struct DiffSection {
    std::optional<std::string> phase;
    std::optional<Nanoseconds> elapsed_before;
    std::optional<Nanoseconds> elapsed_after;
    /// The largest change first. Exclusive times are compared because their changes add up.
    std::vector<DiffRow> rows;
    /// The time outside every region is then mostly idle, and its row comes last.
    bool has_workers = false;
};

struct DiffSide {
    std::string label;
    std::vector<Profile> repeats; ///< At least one; grouped by phase or not at all.
};

struct Diff {
    struct Origin {
        std::string label;
        std::int64_t runs = 0;
        std::int64_t steps = 0; ///< Of the first run.
    };

    Origin before;
    Origin after;
    bool by_phase = false;
    bool per_step = false;
    std::vector<DiffSection> sections;
};

/// Matches phases by name and regions by path. With `per_step`, each figure is first divided by
/// the number of steps behind it, so that parts of different lengths can be compared.
Diff compare(const DiffSide& before, const DiffSide& after, bool per_step);

} // namespace stepprof::analysis
