#pragma once

// The files of a run directory, for the collectors that write them and the readers that look.

#include "dump/model/snapshot.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace stepprof::model {

/// As in interval-000042.node3.h5.
std::string snapshot_file_name(const Header& header);

struct SnapshotName {
    Series series;
    std::int64_t index;
};

/// What a name suggests that the file holds, or nothing for a stray file.
std::optional<SnapshotName> parse_snapshot_file_name(std::string_view name);

/// A collector shows that it is alive this often. Readers allow it three times as long.
inline constexpr Nanoseconds kHeartbeat = 30 * kSecond;

enum class CollectorState {
    Running,
    Done, ///< It published everything.
    Lost,
};

/// Numbers the processes of each rank. A fork never gets 0, even if it records before its parent.
class ProcessNumbers {
public:
    ProcessKey take(Rank rank, bool forked);

    /// A line for each rank, which read() adds to what it has.
    [[nodiscard]] std::string text() const;
    void read(std::string_view text);

private:
    struct Taken {
        bool first = false;
        std::int32_t further = 0;
    };
    std::map<Rank, Taken> ranks_;
};

/// A hidden file that reserves a collector's name within the run and tells its state.
class CollectorMark {
public:
    /// Takes the first free name that starts with the node's. Throws an Error on failure.
    static CollectorMark claim(const std::filesystem::path& directory, const std::string& node);

    /// What the node's earlier collectors in this run have given out.
    static ProcessNumbers numbers_so_far(const std::filesystem::path& directory,
                                         const std::string& node);

    /// The state that a file tells, or nothing if it is not a mark.
    static std::optional<CollectorState> read(const std::filesystem::path& file);

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Writing Running again is the heartbeat. Throws an Error on failure.
    void write(CollectorState state, const ProcessNumbers& numbers = {}) const;

private:
    CollectorMark(std::filesystem::path file, std::string name)
        : file_{std::move(file)}, name_{std::move(name)} {}

    std::filesystem::path file_;
    std::string name_;
};

} // namespace stepprof::model
