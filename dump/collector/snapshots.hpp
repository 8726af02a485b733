#pragma once

// From slices to a file's snapshot, and back.

#include "dump/collector/segment_builder.hpp"
#include "dump/collector/slice.hpp"

namespace stepprof::collector {

/// A snapshot of these slices that stands alone, with just the paths and sites that they use.
model::Snapshot assemble(model::Header header, std::vector<Slice> slices,
                         const Dictionary& dictionary);

// The two halves of that. The first keeps the dictionary's ids, and puts the rows in the order of
// their processes.
model::Snapshot join(model::Header header, std::vector<Slice> slices);
void stand_alone(model::Snapshot& snapshot, const Dictionary& dictionary);

/// The slices of a valid snapshot, without their notes.
std::vector<Slice> take_apart(model::Snapshot snapshot, Dictionary& dictionary);

/// The contents of a trace file.
struct Trace {
    model::TraceIndex index;
    model::Events rows;
};

Trace assemble(model::Header header, std::vector<TracePiece> pieces, const Dictionary& dictionary);

} // namespace stepprof::collector
