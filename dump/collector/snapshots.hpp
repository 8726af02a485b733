#pragma once

// From slices to a file's snapshot, and back.

#include "dump/collector/slice.hpp"

namespace stepprof::collector {

/// A snapshot of these slices that stands alone, with just the paths and sites that they use.
model::Snapshot assemble(model::Header header, std::vector<Slice> slices,
                         const Dictionary& dictionary);

/// The slices of a valid snapshot, without their notes.
std::vector<Slice> take_apart(model::Snapshot snapshot, Dictionary& dictionary);

} // namespace stepprof::collector
