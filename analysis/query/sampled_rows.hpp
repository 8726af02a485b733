#pragma once

// The functions that sampling has found, as rows of a flat profile.

#include "analysis/query/rows.hpp"

namespace stepprof::analysis {

class SampledRows {
public:
    /// The path is one of the profile's.
    void add(const model::Hits& hits);

    [[nodiscard]] Nanoseconds total() const;

    /// Takes each process's sampled time out of what its threads have outside every region, as far
    /// as that goes, since the rows will account for it. Returns how much that was.
    Nanoseconds deduct_from(std::map<model::ThreadKey, ThreadSums>& threads) const;

    /// A function that is a region too keeps the row that has been measured.
    void merge_into(Section& section, Profile& profile) const;

private:
    /// A process as one thread, with its hits as calls.
    std::map<model::ThreadKey, ThreadSums> processes_;
};

} // namespace stepprof::analysis
