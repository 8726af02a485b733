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
    /// `own_name` gives that of the present collector, whose files are left out.
    History(RunDirectory run, std::string node, Dictionary& dictionary,
            std::function<std::string()> own_name);

    struct Past {
        model::ProcessKey key;
        Totals published;
        bool has_gaps = false; ///< More was published than could be read.
    };

    /// For a process that attaches, and began at `begin`. It reads files, and shows that in the
    /// mailbox, only if the process has lost its collector or one has died unaccounted for.
    Past past_of(const arena::Identity& identity, Nanoseconds begin, arena::Mailbox& mailbox);

    /// For when everything is published. Accounts for the dead collectors in their marks, and
    /// removes the open intervals that are of no more use.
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
        bool has_gaps = false;
        bool resumed = false;
    };
    using Name = std::pair<model::ProcessKey, std::int32_t>; ///< With the pid.

    void note_key(model::ProcessKey key);
    /// A fork never gets 0, even if it records before its parent.
    model::ProcessKey new_key(Rank rank, bool forked);
    void read_new_files(arena::Mailbox& mailbox);
    [[nodiscard]] std::vector<model::CollectorMark> marks() const;
    void read(const model::SnapshotFile& file);

    RunDirectory run_;
    std::string node_;
    Dictionary& dictionary_;
    std::function<std::string()> own_name_;
    std::map<Rank, Numbers> numbers_;
    std::map<Name, Record> records_;
    std::set<std::string> files_read_;
    std::map<std::filesystem::path, std::vector<Name>> open_files_;
    /// By collector, the file in which each process has ended in each series.
    std::map<std::string, std::map<std::pair<model::ProcessKey, model::Series>, std::string>> ends_;
    bool numbers_in_doubt_ = false;
    bool any_resumed_ = false;
};

} // namespace stepprof::collector
