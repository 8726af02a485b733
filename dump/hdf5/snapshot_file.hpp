#pragma once

// Snapshots as HDF5 files. Thread-safe.

#include "dump/model/run_files.hpp"

#include <filesystem>
#include <functional>
#include <string>

namespace stepprof::hdf5 {

/// The bytes of the file.
std::string encode_snapshot(const model::Snapshot& snapshot);

/// Whether a process's figures are needed.
using Wanted = std::function<bool(const model::Process&)>;

/// Reads and validates a file. Throws an Error that names it and the cause. If no process in it
/// is `wanted`, the large tables are left empty: the samples, messages and calls.
model::Snapshot read_snapshot(const std::filesystem::path& file,
                              const std::optional<model::PackedAt>& packed = {},
                              const Wanted& wanted = {});

} // namespace stepprof::hdf5
