#pragma once

// Snapshots as HDF5 files. Thread-safe.

#include "dump/model/snapshot.hpp"

#include <filesystem>
#include <string>

namespace stepprof::hdf5 {

/// The bytes of the file.
std::string encode_snapshot(const model::Snapshot& snapshot);

/// Reads and validates a file. Throws an Error that names it and the cause.
model::Snapshot read_snapshot(const std::filesystem::path& file);

} // namespace stepprof::hdf5
