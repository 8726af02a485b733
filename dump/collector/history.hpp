#pragma once

#include "dump/collector/arrears.hpp"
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
    History(RunDirectory run, std::string node, Dictionary& dictionary);

    struct Past {
        model::ProcessKey key;
        Totals published = {};
        bool has_gaps = false; ///< More was published than could be read.
        bool pooled = false;   ///< Its totals lack the rows that are in arrears().
    };

    /// For a process that attaches, and has begun at `began` in the run. If it has had another
    /// collector, this reads the files of all but the one named `own`, and shows the progress in
    /// the mailbox.
    Past past_of(const arena::Identity& identity, Nanoseconds began, const std::string& own,
                 arena::Mailbox& mailbox);

    [[nodiscard]] Arrears& arrears(model::Series series) { return arrears_[series]; }

    /// For when everything is published: removes the open intervals that are of no more use.
    void tidy_up() const;

private:
    struct Numbers {
        bool first_taken = false;
        std::int32_t highest = 0;
    };

    struct Record {
        Totals published;
        bool has_gaps = false;
        bool pooled = false;
        bool ended = false; ///< Or resumed here, which comes to the same in the end.
    };

    std::vector<model::CollectorMark> read_marks();
    void note_key(model::ProcessKey key);
    /// A fork never gets 0, even if it records before its parent.
    model::ProcessKey new_key(Rank rank, bool forked);
    void read_new_files(const std::vector<model::CollectorMark>& marks, const std::string& own,
                        arena::Mailbox& mailbox);
    void read(const model::SnapshotFile& file);

    RunDirectory run_;
    std::string node_;
    Dictionary& dictionary_;
    std::map<Rank, Numbers> numbers_;
    std::map<std::pair<Rank, Nanoseconds>, model::ProcessKey> keys_;
    std::map<model::ProcessKey, Record> records_;
    std::map<model::Series, Arrears> arrears_;
    std::set<std::string> files_read_;
    std::map<std::filesystem::path, std::vector<model::ProcessKey>> open_files_;
};

} // namespace stepprof::collector
