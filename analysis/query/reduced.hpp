#pragma once

// What a reduced run can tell. Each of its ranks is read with an equal share of its pool's rows, so
// sums over whole pools are exact. Whatever sets ranks apart has to come through here.

#include "dump/model/snapshot.hpp"
#include "utils/base/selection.hpp"

#include <optional>
#include <string>

namespace stepprof::analysis {

/// How a run, or a part of it, was reduced.
struct Reduced {
    Reduction kind = Reduction::None;
    // Summed over the files:
    std::int64_t members = 0;
    std::int64_t pools = 0;
    /// With classes: the largest part of a rank's time in a period that may be in other regions
    /// than its class's mean has it.
    double error = 0;

    void add(const model::Snapshot& snapshot);
    /// For other files.
    void add(const Reduced& other);

    /// Whether each rank has figures that are its own, or within `error` of that.
    [[nodiscard]] bool has_ranks() const { return kind != Reduction::Nodes; }

    /// Whether it is known whom a message was for.
    [[nodiscard]] bool has_peers() const { return kind == Reduction::None; }

    /// What is exact and what is not, to follow the run's name. Nothing unless it is reduced.
    [[nodiscard]] std::optional<std::string> description() const;
};

/// Throws an Error that names `purpose` if the snapshot has only its node's statistics.
void require_ranks(const model::Snapshot& snapshot, std::string_view purpose);

/// Throws an Error if the selection has only some of the ranks of a pool that is reduced to at
/// least `from`.
void require_whole_pools(const model::Snapshot& snapshot, const Selection& selection,
                         Reduction from = Reduction::Nodes);

} // namespace stepprof::analysis
