#pragma once

// What --reduce makes of a file.

#include "dump/collector/slice.hpp"

#include <set>

namespace stepprof::collector {

struct Reducing {
    ReductionPlan plan;
    /// The whole series of each process that ends in the file, as far as that is known.
    std::vector<Slice> lives = {};
    /// Those whose rows are not their own, since they are what a dead collector had not published.
    std::set<model::ProcessKey> mingled = {};
};

/// As assemble(), with the processes in pools. Those of a pool have the same number and period.
model::Snapshot assemble_reduced(model::Header header, std::vector<Slice> slices,
                                 const Dictionary& dictionary, Reducing reducing);

} // namespace stepprof::collector
