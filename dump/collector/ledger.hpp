#pragma once

#include "dump/arena/cut.hpp"
#include "dump/collector/regions.hpp"
#include "dump/model/control.hpp"

#include <map>
#include <unordered_map>

namespace stepprof::collector {

/// Turns the cumulative cuts of one process into slices. It remembers what it has accounted for, so
/// that every nanosecond and call is in exactly one slice, provided that it sees every cut.
/// Whatever the cuts hold, the slices are valid parts of a snapshot.
class Ledger {
public:
    /// The process began at `started` on its own clock.
    Ledger(Description& description, Regions& regions, Nanoseconds started, Dictionary& dictionary);

    /// What has happened between the previous cut and this one. The description has to be up to
    /// date, and no time in the cut can be after `latest`. Throws Corrupt.
    Slice account(const arena::Cut& cut, Nanoseconds latest);

    /// A slice of no length at the latest cut.
    [[nodiscard]] Slice empty_slice() const;

    /// The time of the latest cut, in the run.
    [[nodiscard]] Nanoseconds accounted_until() const { return accounted_until_; }

    /// A reading of the process's clock as a time in the run.
    [[nodiscard]] Nanoseconds run_time(Nanoseconds time) const { return time - started_ + began_; }

    /// Where the threads that are running were at the latest cut that took them.
    [[nodiscard]] std::vector<model::Stack> stacks() const;

    // The rest is for the trace, and covers what the cuts so far have shown. It throws Corrupt.

    struct Place {
        model::PathId path;
        bool kept; ///< Otherwise the node has no calls of its own, and the path is its parent's.
    };

    [[nodiscard]] Nanoseconds checked_run_time(Nanoseconds time) const;
    [[nodiscard]] Place place_of(std::uint32_t thread, arena::NodeIndex node) const;
    [[nodiscard]] Nanoseconds end_of(std::uint32_t thread) const {
        return threads_[thread].row.end;
    }
    model::SiteId site(arena::NameId id);

private:
    struct NodeAccount {
        model::PathId path = -1; ///< Negative until the node has been seen.
        std::uint16_t depth = 0;
        bool kept = true; ///< Otherwise the path is its parent's, which gets its time.
        std::int64_t calls = 0;
        Nanoseconds exclusive = 0;
    };

    struct TallyAccount {
        std::int64_t count = 0;
        std::int64_t bytes = 0;
        Nanoseconds time = 0;
    };

    /// A figure added up over a thread's records. Bounding it bounds every row that they make.
    class Total {
    public:
        /// Brings one record's figure from `accounted` up to `now`, and returns the rise.
        std::int64_t rise(std::int64_t& accounted, std::int64_t now);
        [[nodiscard]] std::int64_t get() const { return sum_; }

    private:
        std::int64_t sum_ = 0;
    };

    struct ThreadAccount {
        std::vector<NodeAccount> nodes{{.path = model::kEmptyPath}};
        std::vector<std::int64_t> counts;
        std::map<arena::NameId, std::int64_t> value_counts;
        std::unordered_map<arena::Offset, TallyAccount> tallies;
        std::unordered_map<arena::Offset, model::Estimate> thinnings;
        Total calls, exclusive, values, tally_counts, tally_bytes, tally_time;
        Total probes, weight, weighted_time;
        std::array<Total, kMaxCounters> counter_totals;
        /// The nodes' part of the thread's check.
        std::uint64_t shape =
            arena::check_of(arena::kRootNode, arena::kRootNode, arena::NameId::None);
        arena::Epoch latest_cut = 0;
        Nanoseconds elapsed = 0;
        /// What the latest cut charged to the innermost region before the thread did.
        arena::NodeIndex advanced_to = arena::kRootNode;
        Nanoseconds advance = 0;
        model::Thread row;
        std::optional<Nanoseconds> last_event; ///< In the run. None if the thread has ended.
    };

    void check_time(Nanoseconds time) const;
    void account_thread(const arena::Cut& cut, const arena::ThreadCut& thread,
                        ThreadAccount& account, Slice& slice);
    void account_nodes(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice);
    void charge_open_region(const arena::ThreadReading& thread, Nanoseconds cut_time,
                            ThreadAccount& account, std::vector<model::Sample>& samples) const;
    NodeAccount& node_account(const arena::NodeReading& reading, ThreadAccount& account);
    void account_values(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice) const;
    void account_tallies(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice);
    void account_thinnings(const arena::ThreadCut& thread, ThreadAccount& account,
                           Slice& slice) const;
    [[nodiscard]] static model::PathId path_of(const ThreadAccount& account, arena::NodeIndex node);
    [[nodiscard]] model::Sample blank_sample(const arena::ThreadReading& thread,
                                             const ThreadAccount& account,
                                             arena::NodeIndex node) const;
    [[nodiscard]] std::size_t counters() const { return description_.blank().counters.size(); }

    Description& description_;
    Regions& regions_;
    Dictionary& dictionary_;
    Nanoseconds started_;
    Nanoseconds latest_ = 0;
    // In the run:
    Nanoseconds began_;
    Nanoseconds accounted_until_;
    std::unordered_map<arena::NameId, model::SiteId> sites_;
    std::vector<ThreadAccount> threads_;
};

} // namespace stepprof::collector
