#pragma once

// The hot path. Each event charges the time since the thread's previous event to the innermost open
// region, so exclusive times add up to the elapsed time by construction, and a cut needs only one
// position per thread.

#include "dump/arena/memory.hpp"
#include "libprof/core/budget.hpp"
#include "libprof/core/call_tree.hpp"
#include "libprof/core/folded_calls.hpp"
#include "libprof/core/meter.hpp"
#include "libprof/core/tracer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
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
    // These return false, having done nothing, in every other case.

    template <class Clock>
    [[gnu::always_inline]] bool try_begin(NameId region, const Clock& clock) noexcept {
        if (is_busy()) [[unlikely]] {
            return false;
        }
        const Event event{tree_.slot()};
        if (epoch_.load(std::memory_order_relaxed) != usual_epoch_ || leader_has_moved())
            [[unlikely]] {
            return false;
        }
        const NodeRef child = tree_.find(top_->index.get(), region);
        if (!child || !child.node->times.is_in(generation_)) [[unlikely]] {
            return false;
        }
        push(event, child, region, token_of(region), clock);
        return true;
    }

    /// Has to follow a try_begin() or try_enter() that succeeded. It returns its argument, so that
    /// a caller can end with it, and need not save any register for the call into OpenMP.
    [[gnu::always_inline]] NameId complete_begin(NameId region) noexcept {
        return role_.in_team == nullptr ? region : move_anchor(region);
    }

    template <class Clock>
    [[gnu::always_inline]] bool try_end(NameId region, const Clock& clock) noexcept {
        return try_end(token_of(region), clock);
    }

    template <class Clock>
    [[gnu::always_inline]] bool try_end(Token token, const Clock& clock) noexcept {
        if (is_busy()) [[unlikely]] {
            return false;
        }
        const Event event{tree_.slot()};
        if (epoch_.load(std::memory_order_relaxed) != usual_epoch_ ||
            top_->mark != mark_of(token, Timing::Full)) [[unlikely]] {
            return false;
        }
        pop(event, clock.now());
        return true;
    }

    /// try_begin() by a route, which may have been thinned.
    template <class Clock>
    [[gnu::always_inline]] bool try_enter(Token token, const Clock& clock) noexcept {
        if (is_busy()) [[unlikely]] {
            return false;
        }
        const Event event{tree_.slot()};
        Route* route = usual_route(token);
        if (route == nullptr || route->countdown <= 0) [[unlikely]] {
            return false;
        }
        if (route->thinned != nullptr) [[likely]] {
            --route->countdown;
            push_thinned(event, *route, Timing::None);
            return true;
        }
        if (route->epoch != usual_epoch_) [[unlikely]] {
            return false;
        }
        --route->countdown;
        push(event, {route->node, route->index}, route->region, token, clock);
        return true;
    }

    /// try_end() for a call that has come by a route.
    template <class Clock>
    [[gnu::always_inline]] bool try_leave(Token token, const Clock& clock) noexcept {
        if (top_->mark != mark_of(token, Timing::None)) {
            return try_end(token, clock);
        }
        if (is_busy()) [[unlikely]] {
            return false;
        }
        drop_frame();
        return true;
    }

    /// For when try_enter() or try_leave() has failed. Neither makes a system call.
    bool try_begin_probe(Token token) noexcept;
    bool try_end_probe(Token token) noexcept;

    /// skip(), if that has been called for the token since the latest cut.
    bool try_skip(Token token) noexcept;

    [[nodiscard]] bool is_switched_off(NameId region) const noexcept;

    /// try_end() and add_ended_call() in one.
    template <class Clock>
    [[gnu::always_inline]] bool try_end_call(NameId region, const Tally& tally,
                                             const Clock& clock) noexcept {
        if (is_busy()) [[unlikely]] {
            return false;
        }
        const Event event{tree_.slot()};
        arena::TallyCell* cell = top_->region.get() == region ? usual_tally(tally) : nullptr;
        if (cell == nullptr) [[unlikely]] {
            return false;
        }
        count(event, *cell, tally, pop(event, clock.now()));
        trace_site(event, *cell);
        return true;
    }

    [[gnu::always_inline]] bool try_add_message(const Tally& tally) noexcept {
        if (is_busy()) [[unlikely]] {
            return false;
        }
        const Event event{tree_.slot()};
        arena::TallyCell* cell = usual_tally(tally);
        if (cell != nullptr) [[likely]] {
            count(event, *cell, tally, 0);
        }
        return cell != nullptr;
    }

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
    /// An open region. A worker reads the two words of its leader's frames.
    struct Frame {
        /// The node that takes the time. For a thinned call it is that of the frame below.
        arena::Node* node;
        NodeIndex node_index;
        Mark mark;
        /// Children are looked up under this. The bottom of a worker's stack, too, stands for a
        /// path without taking time for it: that of its team.
        arena::Word<NodeIndex> index;
        arena::Word<NameId> region;
        Nanoseconds start;

        [[nodiscard]] Timing timing() const noexcept {
            return Timing{static_cast<std::uint32_t>(mark) % 4};
        }
        [[nodiscard]] bool is_of_function() const noexcept {
            return mark != mark_of(token_of(region.get()), timing());
        }
    };

    /// A region that is switched off while the process's epoch is this.
    struct Skip {
        struct Key {
            Token token;

            [[nodiscard]] std::uint64_t bits() const noexcept {
                return static_cast<std::uintptr_t>(token);
            }
            bool operator==(const Key&) const = default;
        };

        Key key;
        arena::Epoch epoch;
        NameId region;
    };

    /// Marks the thread busy while it lasts. Whatever changes the arena takes one as a parameter.
    class Event {
    public:
        [[gnu::always_inline]] explicit Event(arena::ThreadSlot& slot) noexcept : slot_{slot} {
            slot_.busy.store(1, std::memory_order_relaxed);
            // The cutter's membarrier() turns this into a full fence, on the rare occasion that
            // one is needed between this store and the load of the epoch.
            std::atomic_signal_fence(std::memory_order_seq_cst);
        }
        Event(const Event&) = delete;
        Event& operator=(const Event&) = delete;
        [[gnu::always_inline]] ~Event() { slot_.busy.store(0, std::memory_order_release); }

        [[nodiscard, gnu::always_inline]] arena::Position& position() const noexcept {
            return slot_.position.live;
        }

    private:
        arena::ThreadSlot& slot_;
    };

    /// Charges the innermost region, and returns the time, which never runs backwards. The order
    /// of the stores lets the collector complete the event if the process dies between them.
    [[gnu::always_inline]] static Nanoseconds charge(const Event& event, arena::Times& times,
                                                     Nanoseconds now) noexcept {
        const Nanoseconds previous = event.position().last_event.get();
        if (now < previous) [[unlikely]] {
            return previous;
        }
        event.position().last_event = now;
        std::atomic_signal_fence(std::memory_order_release);
        times.exclusive += arena::minus(now, previous);
        return now;
    }

    [[gnu::always_inline]] static void add_calls(const Event& event, arena::Node& node,
                                                 std::int64_t calls) noexcept {
        node.times.live.calls += calls;
        event.position().check += static_cast<std::uint64_t>(calls);
    }

    [[gnu::always_inline]] void trace(const Event& event, Tracer::Kind kind, std::uint32_t narrow,
                                      std::int64_t wide) noexcept {
        if (tracer_.is_on()) [[unlikely]] {
            tracer_.write(event.position(), kind, narrow, wide);
            if (tracer_.is_due()) [[unlikely]] {
                usual_epoch_ = arena::kNoEpoch;
            }
        }
    }

    [[gnu::always_inline]] void trace_site(const Event& event,
                                           const arena::TallyCell& cell) noexcept {
        if (tracer_.is_on() && cell.key.site != NameId::None) [[unlikely]] {
            trace(event, Tracer::Kind::Site, static_cast<std::uint32_t>(cell.key.site), 0);
        }
    }

    /// The clock is read last, so that little has to be kept in registers meanwhile.
    template <class Clock>
    [[gnu::always_inline]] void push(const Event& event, NodeRef child, NameId region, Token token,
                                     const Clock& clock,
                                     Tracer::Kind kind = Tracer::Kind::Enter) noexcept {
        Frame* frame = top_ + 1;
        frame->node = child.node;
        frame->node_index = child.index;
        frame->mark = mark_of(token, Timing::Full);
        frame->index = child.index;
        frame->region = region;
        top_ = frame;
        add_calls(event, *child.node, 1);
        const Nanoseconds now = clock.now();
        frame->start = charge(event, frame[-1].node->times.live, now);
        event.position().current = frame->node_index;
        trace(event, kind, frame->node_index, frame->start);
    }

    /// Returns how long the call has taken.
    [[gnu::always_inline]] Nanoseconds pop(const Event& event, Nanoseconds now) noexcept {
        Frame* frame = top_;
        arena::Times& times = frame->node->times.live;
        now = charge(event, times, now);
        const Nanoseconds duration = arena::minus(now, frame->start);
        if (duration < times.shortest.get()) [[unlikely]] {
            times.shortest = duration;
        }
        if (duration > times.longest.get()) [[unlikely]] {
            times.longest = duration;
        }
        event.position().current = frame[-1].node_index;
        trace(event, Tracer::Kind::Exit, frame[-1].node_index, now);
        drop_frame();
        return duration;
    }

    [[gnu::always_inline]] void push_thinned(const Event& event, const Route& route,
                                             Timing timing) noexcept {
        Frame* frame = top_ + 1;
        frame->node = top_->node;
        frame->node_index = top_->node_index;
        frame->mark = mark_of(route.key.token, timing);
        frame->index = route.index;
        frame->region = route.region;
        top_ = frame;
        route.thinned->fields.live.calls += 1;
        event.position().check += 1;
    }

    /// All that the end of a thinned call takes. It changes nothing in the arena, so needs no
    /// Event.
    [[gnu::always_inline]] void drop_frame() noexcept {
        Frame* frame = top_;
        top_ = frame - 1;
        if (anchor_.get() == frame->index.get()) {
            anchor_ = frame[-1].index.get();
        }
    }

    [[nodiscard, gnu::always_inline]] Route* find_route(Token token) const noexcept {
        return routes_.find({token, top_->index.get()});
    }

    /// The route, if the usual path is open to it.
    [[nodiscard, gnu::always_inline]] Route* usual_route(Token token) const noexcept {
        Route* route = find_route(token);
        const bool open = route != nullptr &&
                          route->epoch == epoch_.load(std::memory_order_relaxed) &&
                          !leader_has_moved() && folded_.empty();
        return open ? route : nullptr;
    }

    /// The innermost region's cell, if the usual path is open and the cell is in this generation.
    [[nodiscard, gnu::always_inline]] arena::TallyCell*
    usual_tally(const Tally& tally) const noexcept {
        if (epoch_.load(std::memory_order_relaxed) != usual_epoch_) [[unlikely]] {
            return nullptr;
        }
        arena::TallyCell* cell = tree_.find_tally(top_->node_index, tally);
        return cell != nullptr && cell->fields.is_in(generation_) ? cell : nullptr;
    }

    [[gnu::always_inline]] static void count(const Event& /*event*/, arena::TallyCell& cell,
                                             const Tally& tally, Nanoseconds time) noexcept {
        arena::TallyFields& fields = cell.fields.live;
        if (time < fields.shortest.get()) [[unlikely]] {
            fields.shortest = time;
        }
        fields.time += time;
        fields.bytes += std::max<std::int64_t>(tally.bytes, 0);
        // As with a value, the count comes last.
        std::atomic_signal_fence(std::memory_order_release);
        fields.count += 1;
    }

    /// Whether this is a worker whose leader has opened a team somewhere else.
    [[nodiscard, gnu::always_inline]] bool leader_has_moved() const noexcept {
        return leader_anchor_->get() != mirrored_anchor_;
    }

    [[nodiscard]] std::span<Frame> open_frames() const noexcept { return {bottom_, top_ + 1}; }
    [[nodiscard]] bool is_too_deep() const noexcept {
        return mirrored_depth_ + open_frames().size() > kMaxDepth;
    }
    NameId move_anchor(NameId region) noexcept;

    void follow_epoch(const Event& event) noexcept;
    void tend_trace(const Event& event) noexcept;
    void touch(const Event& event, arena::Node& node) const noexcept;
    [[gnu::always_inline]] inline void charge_counters(const Event& event) noexcept;
    void join_team(const Event& event) noexcept;
    [[gnu::always_inline]] inline void unwind_to(const Event& event, const Frame* frame) noexcept;
    Mishap add_tally(NodeIndex node, NameId site, const Tally& tally, Nanoseconds time) noexcept;
    void choose_path() noexcept;

    Route* prepare_route(const Event& event, Token token, NameId region) noexcept;
    void review(Route& route) noexcept;
    static void restart_probes(Route& route) noexcept;
    void push_probe(const Event& event, Route& route) noexcept;
    [[nodiscard]] Nanoseconds host_clock(const Event& event, Nanoseconds now) const noexcept;
    void add_probe(Route& route, Nanoseconds time, Nanoseconds host_time) noexcept;

    void push_skipped(const Event& event, Token token, NameId region) noexcept;
    void bar_switched_off() noexcept;

    static inline const arena::Word<NodeIndex> kNoAnchor{};

    // What the usual case reads comes first, to share cache lines.
    const std::atomic<arena::Epoch>& epoch_;
    arena::Epoch usual_epoch_ = arena::kNoEpoch; ///< Never matches while events are not usual.
    arena::Epoch generation_ = 0;
    Frame* top_ = nullptr;
    const arena::Word<NodeIndex>* leader_anchor_ = &kNoAnchor;
    NodeIndex mirrored_anchor_ = arena::kRootNode;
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
    CounterReader counters_;
    std::array<long long, kMaxCounters> counter_totals_{}; ///< At the latest event.

    /// The innermost open region that began outside every team. It stays put while a team runs, and
    /// has a cache line to itself, so workers read it without disturbing the leader.
    alignas(arena::kCacheLine) arena::Word<NodeIndex> anchor_;
};

/// Counters run on without being reset, so an event costs one read.
inline void Recorder::charge_counters(const Event& event) noexcept {
    if (counters_.measured == 0) {
        return;
    }
    std::array<long long, kMaxCounters> totals; // NOLINT(*-member-init): read() fills it
    if (!counters_.try_read(totals.data())) [[unlikely]] {
        counters_ = {};
        event.position().measured = 0;
    }
    std::size_t i = 0;
    for (std::uint32_t rest = counters_.measured; rest != 0; rest &= rest - 1, ++i) {
        const long long total = std::max(totals[i], counter_totals_[i]);
        top_->node->counts()[std::countr_zero(rest)] +=
            total - std::exchange(counter_totals_[i], total);
    }
}

/// Ends every region above `frame` at the same moment.
inline void Recorder::unwind_to(const Event& event, const Frame* frame) noexcept {
    const Nanoseconds now = time_.now();
    charge_counters(event);
    charge(event, top_->node->times.live, now);
    while (top_ != frame) {
        if (top_->timing() == Timing::Full) {
            pop(event, now);
        } else {
            drop_frame();
        }
    }
}

} // namespace stepprof::runtime
