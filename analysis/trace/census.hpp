#pragma once

// Which transfers have their partners in a trace. Knowing that beforehand, the merge never waits
// for one that will not come, and keeps nothing for one, however far apart the clocks are.

#include "analysis/trace/event.hpp"
#include "utils/base/selection.hpp"

#include <map>

namespace stepprof::trace {

/// What the ends of a message, or the parts of a collective, agree in.
struct TransferKey {
    std::int64_t communicator = 0;
    Rank from = kOutsideWorld; ///< This and the next two only for a message.
    Rank to = kOutsideWorld;
    std::int32_t tag = 0;
    std::int64_t number = 0;

    auto operator<=>(const TransferKey&) const = default;
};

/// Of an event that has a transfer, on `rank`.
TransferKey key_of(Rank rank, const Event& event);

/// A count for every key. Only the numbers at which it changes are stored, so a run of transfers
/// with the same count takes no more room than one, and a count of 0 takes none.
class RunCounts {
public:
    void add(TransferKey key, std::int64_t count);

    /// Ends the adding.
    void settle();

    [[nodiscard]] std::int64_t at(const TransferKey& key) const;

    [[nodiscard]] std::size_t size() const { return steps_.size(); }

private:
    /// Each change of the count; once settled, the count from each change on.
    std::map<TransferKey, std::int64_t> steps_;
};

class Census {
public:
    Census() = default;

    /// `traced` has the first and last time of each rank that is in the trace.
    explicit Census(std::map<Rank, Range> traced) : traced_{std::move(traced)} {}

    /// Takes the events in any order, though it needs least room if that is roughly by time.
    void add(Rank rank, const Event& event);
    void settle();

    /// Whether the other end of a Send or a Receive is in the trace.
    [[nodiscard]] bool has_other_end(Rank rank, const Event& event) const;

    /// How many parts of a collective are in the trace, and whether its root's is.
    [[nodiscard]] std::int64_t parts(const TransferKey& key) const { return parts_.at(key); }
    [[nodiscard]] bool has_root(const TransferKey& key) const { return roots_.at(key) > 0; }

    /// How many entries it holds.
    [[nodiscard]] std::size_t size() const {
        return surplus_.size() + parts_.size() + roots_.size();
    }

private:
    [[nodiscard]] bool may_have_other_end(const Event& event) const;

    std::map<Rank, Range> traced_;
    RunCounts surplus_; ///< Sends less receives.
    RunCounts parts_;
    RunCounts roots_;
};

} // namespace stepprof::trace
