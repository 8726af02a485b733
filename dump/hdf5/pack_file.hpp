#pragma once

// A packed run: one HDF5 file that holds each file of the run's directory, byte for byte.
// Thread-safe.

#include "dump/model/run_files.hpp"

#include <vector>

namespace stepprof::hdf5 {

struct Member {
    std::string name;        ///< From the run's directory on. A folder's ends in a slash.
    std::int64_t offset = 0; ///< Among the members' bytes.
    std::int64_t size = 0;
    std::int64_t crc32 = 0;

    bool operator==(const Member&) const = default;
};

/// All of the file that comes before the members' bytes, which follow it in order.
std::string encode_pack_head(const std::vector<Member>& members);

struct PackIndex {
    std::vector<Member> members;
    std::int64_t start = 0; ///< Of the members' bytes in the file.
};

/// Also true for an HDF5 file that is too damaged to tell.
bool is_pack(const std::filesystem::path& file);

/// Throws an Error that names the file and the cause.
PackIndex read_pack_index(const std::filesystem::path& file);

} // namespace stepprof::hdf5
