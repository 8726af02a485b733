#pragma once

// Workers that share the work, and so wait for each other.

#include "analysis/diagnosis/evidence/totals.hpp"

namespace stepprof::diagnosis {

struct Crew {
    /// The threads of one process; or else the ranks, each as its first thread.
    bool of_threads = false;
    std::vector<ThreadKey> members; ///< At least two.
    /// Without MPI's wrappers or --openmp, waiting lies in the program's own regions.
    bool waits_are_recorded = false;
    bool has_regions = false;    ///< If not, a thread's time outside every region is work.
    std::vector<PathId> polling; ///< Regions that test for messages again and again.
};

/// That of the ranks comes first, if there is one.
std::vector<Crew> crews_of(const Totals& totals);

/// The useful time of each member of a crew, over a period or a whole run.
struct Loads {
    std::vector<std::vector<Time>> work; ///< By member, and then by path.
    /// For each member, the time within regions that is taken for waiting, though not recorded so.
    std::vector<Time> presumed;

    [[nodiscard]] Time sum(std::size_t member) const;
    [[nodiscard]] Time mean_in(PathId path) const;
    [[nodiscard]] Time most_in(PathId path) const;
    [[nodiscard]] std::size_t busiest() const;
};

Loads loads_of(const Crew& crew, const ThreadCosts& costs, const Totals& totals);

} // namespace stepprof::diagnosis
