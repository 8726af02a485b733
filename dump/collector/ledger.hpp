#pragma once

#include "dump/arena/cut.hpp"
#include "dump/arena/journal.hpp"
#include "dump/collector/slice.hpp"

#include <map>
#include <unordered_map>

namespace stepprof::collector {

/// Turns the cumulative cuts of one process into slices. It remembers what it has accounted for, so
/// that every nanosecond and call is in exactly one slice, provided that it sees every cut.
class Ledger {
public:
    /// `process` describes the process as far as the arena does not, and its `begin` is where the
    /// arena's start lies in the run.
    Ledger(const arena::Identity& identity, model::Process process, Dictionary& dictionary);

    /// Takes in the journal's new entries, which has to precede account(). Throws Corrupt.
    void read_journal(const arena::View& view);

    /// What has happened between the previous cut and this one. Throws Corrupt.
    Slice account(const arena::Cut& cut);

    /// A slice of no length at the latest cut.
    [[nodiscard]] Slice empty_slice() const { return description_; }

    void add_warning(const std::string& text);

    /// The warnings that have been taken in since the last call.
    std::vector<std::string> take_new_warnings() { return std::exchange(new_warnings_, {}); }

    /// A reading of the process's clock as a time in the run.
    [[nodiscard]] Nanoseconds run_time(Nanoseconds time) const { return time + offset_; }

private:
    struct NodeAccount {
        model::PathId path = -1; ///< Negative until the node has been seen.
        std::int64_t calls = 0;
        Nanoseconds exclusive = 0;
    };

    struct TallyAccount {
        std::int64_t count = 0;
        std::int64_t bytes = 0;
        Nanoseconds time = 0;
    };

    struct ThreadAccount {
        std::vector<NodeAccount> nodes{{.path = model::kEmptyPath}};
        std::vector<std::int64_t> counts;
        std::map<arena::NameId, std::int64_t> value_counts;
        std::unordered_map<arena::Offset, TallyAccount> tallies;
        arena::Epoch latest_cut = 0;
        Nanoseconds elapsed = 0;
        Nanoseconds recorded = 0; ///< The sum of the nodes' own exclusive times.
        /// What the latest cut charged to the innermost region before the thread did.
        arena::NodeIndex advanced_to = arena::kRootNode;
        Nanoseconds advance = 0;
        model::Thread row;
    };

    [[nodiscard]] const arena::JournalText& name(arena::NameId id) const;
    void set_note(model::NoteKind kind, const std::string& pair);

    void account_thread(const arena::Cut& cut, const arena::ThreadCut& thread, Slice& slice);
    void account_nodes(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice);
    NodeAccount& node_account(const arena::NodeReading& reading, ThreadAccount& account);
    void account_values(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice) const;
    void account_tallies(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice);
    model::SiteId site(arena::NameId id);
    [[nodiscard]] static model::PathId path_of(const ThreadAccount& account, arena::NodeIndex node);
    [[nodiscard]] model::Sample blank_sample(const arena::ThreadReading& thread,
                                             const ThreadAccount& account,
                                             arena::NodeIndex node) const;

    Dictionary& dictionary_;
    std::size_t counters_;
    Nanoseconds offset_;
    Slice description_;
    arena::JournalReader journal_;
    std::vector<arena::JournalText> names_;
    std::vector<std::string> new_warnings_;
    std::unordered_map<arena::NameId, model::SiteId> sites_;
    std::unordered_map<std::uint32_t, ThreadAccount> threads_;
};

} // namespace stepprof::collector
