#pragma once

// Undoes the filters of a table outside libhdf5, so that other threads can use the library
// meanwhile.

#include "dump/hdf5/handle.hpp"

#include <span>

namespace stepprof::hdf5 {

/// Fills `rows` with all of a table, as it is stored. Returns false if it is not stored as we write
/// it, or is damaged: libhdf5 can then read it, or say what is wrong. `stored_size` bounds a chunk.
bool read_chunks(const Handle& dataset, std::size_t row_size, std::size_t stored_size,
                 std::span<char> rows);

} // namespace stepprof::hdf5
