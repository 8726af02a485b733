#pragma once

// Each time that an MPI call has waited for another. docs/waits.md gives the formulas.

#include "analysis/trace/merge.hpp"

#include <unordered_map>

namespace stepprof::trace {

enum class WaitKind : std::uint8_t {
    LateSender,
    LateReceiver,
    Barrier,
    AllToAll,
    LateBroadcast,
    EarlyReduce,
};

/// In the order of the enumerators.
inline constexpr auto kWaitWords =
    std::to_array<std::string_view>({"late-sender", "late-receiver", "wait-at-barrier",
                                     "wait-at-all-to-all", "late-broadcast", "early-reduce"});

constexpr std::string_view word_for(WaitKind kind) {
    return kWaitWords.at(static_cast<std::size_t>(kind));
}

/// It lasts from `begin` until its cause begins. Those of one thread do not overlap.
struct Wait {
    WaitKind kind = WaitKind::LateSender;
    Nanoseconds begin = 0;
    Call call;
    Call cause;

    [[nodiscard]] Nanoseconds duration() const { return cause.begin - begin; }
};

/// Takes the events of a merge, and gives each wait once it is known, which is in no fixed order.
class WaitFinder {
public:
    using TakeWait = std::function<void(const Wait& wait)>;

    WaitFinder(const Trace& trace, TakeWait take)
        : trace_{&trace}, take_{std::move(take)}, open_(trace.threads().size()) {}

    void add(const Event& event, const Links& links);

private:
    /// A call with transfers that has not returned yet.
    struct OpenCall {
        Call call;
        std::optional<Call> last_sender = {};
        std::int64_t sending = kUnmatched; ///< The message that may hold it up.
    };

    /// A blocking send, until both it and its receive have ended.
    struct Handover {
        Wait wait;                           ///< With its cause once that is known.
        std::optional<Nanoseconds> end = {}; ///< Of the sending call.
        bool received = false;
    };

    OpenCall& open_call(const Links& links);
    void add_receive(const Links& links, const Call& sender);
    void add_collective(const Links& links, const Call& awaited);
    void end_call(const OpenCall& open, Nanoseconds end);
    void settle(std::int64_t message);
    void report(const Wait& wait) const;

    const Trace* trace_;
    TakeWait take_;
    std::vector<std::vector<OpenCall>> open_; ///< For each thread, the innermost last.
    std::unordered_map<std::int64_t, Handover> handovers_;
};

} // namespace stepprof::trace
