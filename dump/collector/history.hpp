#pragma once

#include "dump/collector/source.hpp"
#include "dump/model/collector_mark.hpp"
#include "dump/model/run_files.hpp"
#include "utils/base/run_directory.hpp"

#include <set>

namespace stepprof::collector {

/// What the node's earlier collectors have done in this run. Their files are the only record that
/// is sure to agree with what readers see, whenever a collector died.
class History {
public:
    /// Reads the files only if a collector has ended without accounting for its processes.
    History(RunDirectory run, std::string node, Dictionary& dictionary);

    /// Numbers a new process of a rank. A fork never gets 0, even if it records before its parent.
    model::ProcessKey new_key(Rank rank, bool forked);

    struct Past {
        model::ProcessKey key;
        Totals published;
    };

    /// For a process that has lost its collector and began at `begin`. It reads the files that are
    /// new since the last time, but for those of the collector named `own`.
    Past resume(const arena::Identity& identity, Nanoseconds begin, const std::string& own);

    /// For when the processes that have resumed here are published. Tells readers that their
    /// collectors were replaced, and removes the open intervals that are of no more use.
    void close_books() const;

private:
    struct Numbers {
        bool first_taken = false;
        std::int32_t highest = 0;
    };

    struct Record {
        Nanoseconds begin =
            0; ///< Of its earliest slice, which tells it from a process before exec().
        Totals published;
        bool resumed = false;
    };
    using Name = std::pair<model::ProcessKey, std::int32_t>; ///< With the pid.

    void note_key(model::ProcessKey key);
    void read_new_files(const std::string& own);
    void read(const model::SnapshotFile& file);

    RunDirectory run_;
    std::string node_;
    Dictionary& dictionary_;
    std::map<Rank, Numbers> numbers_;
    std::map<Name, Record> records_;
    std::set<std::string> files_read_;
    std::map<std::filesystem::path, std::vector<Name>> open_files_;
    bool any_resumed_ = false;
};

} // namespace stepprof::collector
