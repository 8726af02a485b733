#pragma once

// A mark is a hidden file that reserves a collector's name within the run, tells its state, and
// lists its processes. Nothing in the snapshots would show that one of those, or its end, is
// missing.

#include "dump/model/step_spans.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stepprof::model {

/// A collector shows that it is alive this often. Readers allow it three times as long.
inline constexpr Nanoseconds kHeartbeat = 30 * kSecond;

enum class CollectorState {
    Running,
    Done, ///< It published everything.
    Lost, ///< It died, or gave up on the file system.
};

/// A process has one entry from before its first file, and one for its end in each series.
struct MarkEntry {
    ProcessKey key;
    Nanoseconds began = 0; ///< In the run. With the rank, it tells the process from every other.
    std::string end_file;  ///< Empty in the first.
};

struct CollectorMark {
    std::filesystem::path file;
    std::string name;
    CollectorState state = CollectorState::Running;
    std::vector<MarkEntry> entries = {};
    std::vector<StepSpan> spans = {}; ///< Only once it is done.

    /// Takes the first free name that starts with the node's. Throws an Error on failure.
    static CollectorMark claim(const std::filesystem::path& directory, const std::string& node,
                               const std::vector<MarkEntry>& entries);

    /// Whether a file of this name is a mark.
    static bool is_named(const std::string& name);

    /// Nothing if the file is not a mark.
    static std::optional<CollectorMark> read(const std::filesystem::path& file);

    /// The same from its contents, whether or not a running collector is alive.
    static CollectorMark parse(const std::filesystem::path& file, std::string_view contents);

    /// Those of the node's collectors so far.
    static std::vector<CollectorMark> read_all(const std::filesystem::path& directory,
                                               const std::string& node);

    /// Writing Running again is the heartbeat. Throws an Error on failure.
    void write() const;

    /// Adds to the entries, and to the end of the file. Throws an Error if the file cannot take it.
    void append(const MarkEntry& entry);
};

} // namespace stepprof::model
