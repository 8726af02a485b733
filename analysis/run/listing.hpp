#pragma once

#include "dump/model/collector_mark.hpp"
#include "dump/model/run_files.hpp"

#include <filesystem>
#include <set>
#include <vector>

namespace stepprof::analysis {

/// What a directory holds at one moment. Stray files are left out.
struct Listing {
    std::filesystem::path directory = {};
    std::vector<model::SnapshotFile> files = {}; ///< In order.
    std::vector<model::CollectorMark> marks = {};
    std::optional<std::string> run_id = {}; ///< From the key file.
    /// The runs inside it, if it is a set of repeats rather than a run.
    std::vector<std::filesystem::path> repeats = {};
    bool claimed = false; ///< A run has taken the directory.
    /// A collector is alive or about to start. If none is, `files` is all that there will be.
    bool running = false;
    /// One has gone, and no other has published the end of one of its processes.
    bool lost_collector = false;
    Nanoseconds taken_unix = 0;
};

/// Those whose end some collector has published.
std::set<model::ProcessKey> ended_processes(const std::vector<model::CollectorMark>& marks);

/// A packed run is listed as its directory was. Throws an Error if `directory` cannot be listed.
Listing list_directory(const std::filesystem::path& directory);

} // namespace stepprof::analysis
