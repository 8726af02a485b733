#pragma once

// The names of snapshot files, for the collectors that write them and the readers that look.

#include "dump/model/snapshot.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stepprof::model {

/// The folder of a run that holds its trace files.
inline constexpr std::string_view kTraceFolder = "trace";

/// As in interval-000042.node3.h5. A trace file is named likewise, within its folder.
std::string snapshot_file_name(const Header& header);

struct SnapshotName {
    Series series = Series::Interval;
    std::int64_t index = 0;
    std::string collector; ///< Without the number of a straggler's file.
};

/// What a name suggests that the file holds, or nothing for a stray file.
std::optional<SnapshotName> parse_snapshot_file_name(std::string_view name);

/// The same for a collector and its successors.
std::string node_of(const std::string& collector);

/// Where the bytes of one of a run's files lie in a packed run.
struct PackedAt {
    std::string pack;
    std::int64_t offset = 0;
    std::int64_t size = 0;

    /// Throws an Error if they cannot be read.
    [[nodiscard]] std::string read() const;
};

struct SnapshotFile {
    std::filesystem::path path; ///< In a packed run, as if that were the directory.
    SnapshotName name;
    std::optional<PackedAt> packed = {};

    /// By series, then by index.
    bool operator<(const SnapshotFile& other) const;
};

} // namespace stepprof::model
