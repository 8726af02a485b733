#pragma once

// A mark is a hidden file that reserves a collector's name within the run and tells its state.

#include "dump/model/snapshot.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stepprof::model {

/// A collector shows that it is alive this often. Readers allow it three times as long.
inline constexpr Nanoseconds kHeartbeat = 30 * kSecond;

enum class CollectorState {
    Running,
    Done,     ///< It published everything.
    Lost,     ///< It died, or gave up on the file system.
    Replaced, ///< It was lost, and a later one has taken over its processes.
};

/// Which file holds the end of a process in one series. Nothing in the other files would show that
/// this one is missing.
struct ProcessEnd {
    ProcessKey key;
    std::string file;
};

struct CollectorMark {
    std::filesystem::path file;
    std::string name;
    CollectorState state = CollectorState::Running;
    /// Written when the collector ends, or by its successor, which adds unended processes with a
    /// file of "-".
    std::vector<ProcessEnd> ends = {};
    bool abandoned = false; ///< It says Running, and its collector is dead.

    /// Takes the first free name that starts with the node's. Throws an Error on failure.
    static CollectorMark claim(const std::filesystem::path& directory, const std::string& node);

    /// Nothing if the file is not a mark.
    static std::optional<CollectorMark> read(const std::filesystem::path& file);

    /// Those of the node's collectors so far.
    static std::vector<CollectorMark> read_all(const std::filesystem::path& directory,
                                               const std::string& node);

    /// Writing Running again is the heartbeat. Throws an Error on failure.
    void write() const;
};

} // namespace stepprof::model
