#pragma once

#include "dump/model/path_table.hpp"
#include "dump/model/snapshot.hpp"

#include <vector>

namespace stepprof::collector {

/// What one process did in a span of time. Paths are ids of the collector's one PathTable.
struct Slice {
    model::Process process;
    Rank ranks = 1;
    std::vector<std::string> counters;
    std::vector<model::Note> notes;     ///< All so far.
    std::vector<model::Thread> threads; ///< By thread.
    std::vector<model::Sample> samples; ///< By thread and path.
    std::vector<model::Value> values;   ///< By thread and name.

    /// Puts the rows in the order given above.
    void sort();

    /// Extends this slice over the one that follows it, whose description it takes.
    void extend(Slice later);
};

/// A snapshot of these slices that stands alone, with just the paths that they use.
model::Snapshot assemble(model::Header header, std::vector<Slice> slices,
                         const model::PathTable& paths);

} // namespace stepprof::collector
