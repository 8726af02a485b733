#pragma once

#include "dump/arena/memory.hpp"
#include "libprof/core/budget.hpp"
#include "libprof/core/call_tree.hpp"
#include "libprof/core/event.hpp"
#include "libprof/core/folded_calls.hpp"
#include "libprof/core/meter.hpp"
#include "libprof/core/tracer.hpp"

#include <atomic>
#include <span>

namespace stepprof::runtime {

class Names;
class Recorder;

/// A thread's part in OpenMP teams. With neither member set, it has none.
struct TeamRole {
    /// For the thread that opens the teams: tells whether it is inside one.
    int (*in_team)() noexcept = nullptr;
    /// For a worker: the thread under whose regions its own belong.
    const Recorder* leader = nullptr;
};

/// What went wrong in an event. The recorder has dealt with it; the user has yet to be told.
struct Mishap {
    enum class Kind { None, TooDeep, NoRoom, NotOpen, LeftOpen };
    Kind kind = Kind::None;
    NameId inner = NameId::None; ///< The innermost open region.
};

/// What the caller of an event expects of the trace. With None, the event has no test for it, and
/// fails while there is one.
enum class Tracing { None, Possible };

/// Records the events of one thread. Only that thread calls it, or its signal handlers.
class Recorder {
public:
    struct Settings {
        std::size_t counters = 0;
        bool fenced = false;
        Nanoseconds origin = 0; ///< When the thread's time begins.
        const BudgetTerms* budget = nullptr;
        std::uint32_t trace_ring = 0;             ///< In records; 0 for no trace.
        Nanoseconds trace_patience = 2 * kSecond; ///< For room in the ring.
        const Names* names = nullptr;             ///< Without them no region is switched off.
    };

    /// Throws an Error if memory has run out.
    Recorder(arena::Heap& heap, const TimeSource& time, const Settings& settings);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    // The usual case of each event: a known path, in the current generation, with no counters.
    // These return false, having done nothing, in every other case. usual_path.hpp,
    // usual_routes.hpp and usual_tallies.hpp define them.

    /// The region is not None.
    template <Tracing tracing = Tracing::Possible, class Clock>
    [[gnu::always_inline]] inline bool try_begin(NameId region, const Clock& clock) noexcept;

    /// Has to follow a try_begin() or try_enter() that succeeded. It returns the region, so that
    /// a caller can end with it, and need not save any register for the call into OpenMP.
    [[gnu::always_inline]] NameId complete_begin(NameId region) noexcept {
        return role_.in_team == nullptr ? region : move_anchor();
    }

    template <Tracing tracing = Tracing::Possible, class Clock>
    [[gnu::always_inline]] inline bool try_end(Token token, const Clock& clock) noexcept;

    /// try_begin() by a route, which may have been thinned.
    template <class Clock>
    [[gnu::always_inline]] inline bool try_enter(Token token, const Clock& clock) noexcept;

    /// try_end() for a call that is thinned or skipped.
    [[gnu::always_inline]] inline bool try_end_untimed(Token token) noexcept;

    /// Either of the two, for a call that has come by a route.
    template <class Clock>
    [[gnu::always_inline]] bool try_leave(Token token, const Clock& clock) noexcept {
        return try_end_untimed(token) || try_end(token, clock);
    }

    /// try_end() and add_ended_call() in one.
    template <class Clock>
    [[gnu::always_inline]] inline bool try_end_call(NameId region, const Tally& tally,
                                                    const Clock& clock) noexcept;

    [[gnu::always_inline]] inline bool try_add_message(const Tally& tally) noexcept;

    bool try_add_value(NameId name, double value) noexcept;

    /// For when try_enter() or try_leave() has failed. Neither makes a system call.
    bool try_begin_probe(Token token) noexcept;
    bool try_end_probe(Token token) noexcept;

    /// skip(), if that has been called for the token since the latest cut.
    bool try_skip(Token token) noexcept;

    [[nodiscard]] bool is_switched_off(NameId region) const noexcept;
    [[nodiscard]] bool is_tracing() const noexcept { return tracer_.is_on(); }

    /// Whether an event is under way, which a signal handler must then leave alone.
    [[nodiscard, gnu::always_inline]] bool is_busy() const noexcept {
        return tree_.slot().busy.load(std::memory_order_relaxed) != 0;
    }

    /// Notes that an event has found the recorder busy. If that one's handler never returns, the
    /// collector can then say why the thread has fallen silent.
    void ignore_event() const noexcept {
        tree_.slot().ignored_at = ~tree_.slot().position.live.last_event.get();
    }

    /// For an exit that finds a call of ours unfinished, wherever that stands.
    void abandon() const noexcept { tree_.slot().busy = 1; }

    // Events in general. They require that the recorder is not busy.

    /// Past the limit on depth, or when memory has run out, the call is counted but its time stays
    /// with the region round it. A call may have begun `ago`, if there has been no event since.
    Mishap begin(NameId region, Nanoseconds ago = 0) noexcept;

    /// begin() by a route. The call ends by try_leave(), try_end_probe() or end(), in that order.
    Mishap enter(Token token, NameId region) noexcept;

    /// In place of either, for a region that is switched off. The call ends as one by a route does.
    void skip(Token token, NameId region) noexcept;

    /// Ending a region also ends any that were left open inside it. If it is not open, nothing
    /// happens.
    Mishap end(NameId region) noexcept;

    /// Ends the innermost calls of functions, as far as `depth`, which an exception has left.
    void unwind_functions(std::size_t depth) noexcept;

    /// end() for another thread, which is known to be waiting. Its counters are not read.
    void end_on_behalf(NameId region) noexcept;

    Mishap add_value(NameId name, double value) noexcept;

    /// Counts a message of the innermost open region.
    Mishap add_message(const Tally& tally) noexcept;

    /// Counts the call of `region` that has just ended under the site that made it.
    Mishap add_ended_call(NameId region, NameId site, const Tally& tally) noexcept;

    /// Traces a transfer of the innermost open region.
    void add_transfer(const TracedTransfer& transfer) noexcept;

    /// When the innermost open region began.
    [[nodiscard]] Nanoseconds start_of_call() const noexcept { return top_->start; }

    /// Brings the time and counts of the innermost region up to the present.
    void catch_up() noexcept;

    /// A thread has taken this recorder, new or retired. Its time and counters run from here on.
    void take_up(TeamRole role, CounterReader counters) noexcept;

    /// The thread is ending. Ends its open regions and stops its time.
    Mishap retire() noexcept;

    /// In a forked child: opens the regions that the parent had open, without counting the calls.
    void inherit_open_regions(const Recorder& parent) noexcept;

    [[nodiscard]] const CallTree& tree() const noexcept { return tree_; }
    [[nodiscard]] Figures figures(NameId region) const {
        return tree_.figures(region, routes_.entries());
    }
    [[nodiscard]] std::size_t depth() const noexcept { return open_frames().size() - 1; }

private:
    /// A region that is switched off while the process's epoch is this.
    struct Skip {
        WordKey<Token> key;
        arena::Epoch epoch;
        NameId region;
    };

    template <Tracing tracing = Tracing::Possible>
    [[nodiscard, gnu::always_inline]] bool is_usual() const noexcept {
        return epoch_.load(std::memory_order_relaxed) ==
               (tracing == Tracing::None ? untraced_epoch_ : usual_epoch_);
    }

    /// Whether this is a worker that is about to make an outermost call. It has to look at its
    /// leader before each, so it remembers none as a callee.
    [[nodiscard, gnu::always_inline]] bool follows_leader(const Frame& caller) const noexcept {
        return &caller == workers_bottom_;
    }

    /// Whether it does, and the leader has opened a team somewhere else.
    [[nodiscard, gnu::always_inline]] bool has_to_rejoin(const Frame& caller) const noexcept {
        return follows_leader(caller) && role_.leader->anchor_.get() != mirrored_anchor_;
    }

    // usual_path.hpp
    template <Tracing tracing = Tracing::Possible, class Clock>
    [[gnu::always_inline]] inline void push(const Event& event, Frame* frame, const Clock& clock,
                                            Tracer::Kind kind = Tracer::Kind::Enter) noexcept;
    template <Tracing tracing = Tracing::Possible>
    [[gnu::always_inline]] inline Nanoseconds pop(const Event& event, Frame* frame,
                                                  Nanoseconds now) noexcept;
    [[gnu::always_inline]] inline bool find_callee(Frame& caller, NameId region) noexcept;
    [[gnu::always_inline]] static inline Frame* prepare_timed(Frame& caller, NodeRef child,
                                                              NameId region, Token token) noexcept;
    [[gnu::always_inline]] inline void drop(Frame* frame) noexcept;
    [[gnu::always_inline]] inline void trace(const Event& event, Tracer::Kind kind,
                                             std::uint32_t narrow, std::int64_t wide) noexcept;

    // usual_routes.hpp
    [[gnu::always_inline]] inline bool repeat_thinned(const Event& event, Frame* frame) noexcept;
    [[nodiscard, gnu::always_inline]] inline bool is_open(const Route& route) const noexcept;
    [[nodiscard, gnu::always_inline]] inline Route* usual_route(const Frame& caller,
                                                                Token token) const noexcept;
    [[gnu::always_inline]] inline void push_thinned(const Event& event, Frame& caller,
                                                    const Route& route, Timing timing) noexcept;

    // usual_tallies.hpp
    [[nodiscard, gnu::always_inline]] inline arena::TallyCell*
    usual_tally(const Frame& frame, const Tally& tally) const noexcept;
    [[gnu::always_inline]] inline void count(const Event& event, arena::TallyCell& cell,
                                             const Tally& tally, Nanoseconds time) noexcept;

    // recorder.cpp
    [[nodiscard]] std::span<Frame> open_frames() const noexcept { return {bottom_, top_ + 1}; }
    [[nodiscard]] bool is_too_deep() const noexcept {
        return mirrored_depth_ + open_frames().size() > kMaxDepth;
    }
    NameId move_anchor() noexcept;
    void forget_callees() noexcept;
    void follow_epoch(const Event& event) noexcept;
    void tend_trace(const Event& event) noexcept;
    void trace_if_on(const Event& event, Tracer::Kind kind, std::uint32_t narrow,
                     std::int64_t wide) noexcept;
    void touch(const Event& event, arena::Node& node) const noexcept;
    void rejoin_team(const Event& event) noexcept;
    [[gnu::always_inline]] inline void unwind_to(const Event& event, const Frame* frame) noexcept;
    Mishap add_tally(NodeIndex node, NameId site, const Tally& tally, Nanoseconds time) noexcept;
    void choose_path() noexcept;

    // recorder_routes.cpp
    [[nodiscard]] Route* find_route(Token token) const noexcept;
    Route* prepare_route(const Event& event, Token token, NameId region) noexcept;
    void review(Route& route) noexcept;
    static void restart_probes(Route& route) noexcept;
    void push_probe(const Event& event, Route& route) noexcept;
    [[nodiscard]] Nanoseconds host_clock(const Event& event, Nanoseconds now) const noexcept;
    void add_probe(Route& route, Nanoseconds time, Nanoseconds host_time) noexcept;

    // recorder_skips.cpp
    void push_skipped(const Event& event, Token token, NameId region) noexcept;
    void bar_switched_off() noexcept;

    // What the usual case reads comes first, to share cache lines.
    const std::atomic<arena::Epoch>& epoch_;
    arena::Epoch usual_epoch_ = arena::kNoEpoch;    ///< Never matches while events are not usual.
    arena::Epoch untraced_epoch_ = arena::kNoEpoch; ///< Nor does this while they are traced.
    arena::Epoch generation_ = 0;
    NodeIndex mirrored_anchor_ = arena::kRootNode;
    Frame* top_ = nullptr;
    const Frame* workers_bottom_ = nullptr; ///< `bottom_` if there is a leader.
    TeamRole role_;
    CallTree tree_;
    Tracer tracer_;

    Frame* bottom_ = nullptr;

    const arena::Header& header_;
    const TimeSource& time_;
    Settings settings_;
    arena::Mapping frames_;
    arena::Epoch seen_epoch_ = 0;
    std::size_t mirrored_depth_ = 0;
    FoldedCalls folded_;
    RecordTable<Route> routes_;
    RecordTable<Skip> skips_;
    Budget budget_;
    std::int32_t thinned_routes_ = 0; ///< Those that are, or ever were.
    CounterMeter counters_;

    /// The innermost open region that began outside every team. It stays put while a team runs, and
    /// has a cache line to itself, so workers read it without disturbing the leader.
    alignas(arena::kCacheLine) arena::Word<NodeIndex> anchor_;
};

} // namespace stepprof::runtime
