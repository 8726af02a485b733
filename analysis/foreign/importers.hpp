#pragma once

// Other tools' profiles on disk.

#include "analysis/run/snapshot_reader.hpp"

namespace stepprof::foreign {

struct Importer {
    /// By names alone, so that a damaged profile is still known for what it is.
    bool (*recognises)(const std::filesystem::path& path);
    /// Throws an Error that names the file and the fault.
    model::Snapshot (*read)(const std::filesystem::path& path, const analysis::OnDamage& on_damage);
};

/// Null if `path` is no profile of another tool.
const Importer* importer_for(const std::filesystem::path& path);

/// For a file with some other name: by its first bytes. Null if it is none of them.
const Importer* importer_by_contents(const std::filesystem::path& path);

} // namespace stepprof::foreign
