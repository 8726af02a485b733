#pragma once

// The files of a run, whether it is a directory or has been packed.

#include "dump/model/run_files.hpp"

#include <vector>

namespace stepprof::analysis {

struct RunFile {
    std::filesystem::path path; ///< In a packed run, as if that were the directory.
    std::optional<model::PackedAt> packed = {};
    std::int64_t crc32 = 0; ///< If it is packed.

    /// Empty if it has gone. Throws an Error if it is packed and damaged.
    [[nodiscard]] std::string contents() const;
};

/// Also true for an HDF5 file that is too damaged to tell. A slash after its name is ignored.
bool is_packed_run(const std::filesystem::path& path);

/// What a folder of a run holds, by name, or nothing if there is no such folder. The run itself is
/// the folder "". Throws an Error if it cannot be listed.
std::optional<std::vector<RunFile>> list_folder(const std::filesystem::path& run,
                                                std::string_view folder);

} // namespace stepprof::analysis
