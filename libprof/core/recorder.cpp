// The events in general, and what readies a thread for the usual ones.

#include "libprof/core/usual_tallies.hpp"

#include <cmath>
#include <limits>

namespace stepprof::runtime {
namespace {

struct StoppedClock {
    Nanoseconds time;

    [[nodiscard]] Nanoseconds now() const noexcept { return time; }
};

void add_sample(const Event& /*event*/, arena::ValueCell& cell, double value,
                Nanoseconds now) noexcept {
    arena::ValueFields& fields = cell.fields.live;
    const bool first = fields.count.get() == cell.fields.saved.count.get();
    fields.total += value;
    fields.sum = first ? value : fields.sum.get() + value;
    fields.min = first ? value : std::fmin(fields.min.get(), value);
    fields.max = first ? value : std::fmax(fields.max.get(), value);
    fields.last = value;
    fields.last_time = now;
    // The count comes last: without it, the collector ignores a half-written first sample.
    std::atomic_signal_fence(std::memory_order_release);
    fields.count += 1;
}

} // namespace

Recorder::Recorder(arena::Heap& heap, const TimeSource& time, const Settings& settings)
    : epoch_{heap.header().epoch}, tree_{heap, settings.counters},
      tracer_{heap, settings.trace_ring}, header_{heap.header()}, time_{time}, settings_{settings},
      frames_{arena::Mapping::zeros((kMaxDepth + 1) * sizeof(Frame))},
      budget_{settings.budget, static_cast<std::uint64_t>(settings.origin)} {
    if (!frames_) {
        throw system_failure("cannot allocate a call stack");
    }
    top_ = bottom_ = frames_.as<Frame>();
    bottom_->node = tree_.root().node;

    arena::Position& position = tree_.slot().position.live;
    position.running = 1;
    position.origin = settings.origin;
    position.last_event = settings.origin;
    const Event event{tree_.slot()};
    tend_trace(event);
    trace_if_on(event, Tracer::Kind::Start, arena::kRootNode, settings.origin);
}

/// Ends every region above `frame` at the same moment.
inline void Recorder::unwind_to(const Event& event, const Frame* frame) noexcept {
    const Nanoseconds now = time_.now();
    counters_.charge(event, *top_->node);
    event.charge(*top_->node, now);
    while (top_ != frame) {
        if (top_->timing() == Timing::Full) {
            pop(event, top_, now);
        } else {
            drop(top_);
        }
    }
}

Mishap Recorder::begin(NameId region, Nanoseconds ago) noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    rejoin_team(event);

    const NodeIndex parent = top_->index.get();
    const bool too_deep = is_too_deep();
    if (!too_deep && folded_.empty()) {
        if (const NodeRef child = tree_.child(parent, region, generation_)) {
            touch(event, *child.node);
            counters_.charge(event, *top_->node);
            push(event, prepare_timed(*top_, child, region, token_of(region)),
                 StoppedClock{time_.now() - ago});
            complete_begin(region);
            return {};
        }
    }

    NodeRef counted = too_deep ? tree_.hidden_child(parent, region, generation_) : NodeRef{};
    if (!counted) {
        counted = tree_.overflow();
    }
    touch(event, *counted.node);
    event.add_calls(counted.node->times.live.calls, 1);
    folded_.open(region);
    choose_path();
    return {too_deep ? Mishap::Kind::TooDeep : Mishap::Kind::NoRoom, top_->region.get()};
}

Mishap Recorder::end(NameId region) noexcept {
    if (folded_.close(region)) {
        choose_path();
        return {};
    }
    const NameId inner = top_->region.get();
    const Frame* frame = top_;
    while (frame != bottom_ && frame->region.get() != region) {
        --frame;
    }
    if (frame == bottom_) {
        return {Mishap::Kind::NotOpen, inner};
    }
    const Event event{tree_.slot()};
    folded_ = {};
    follow_epoch(event);
    unwind_to(event, frame - 1);
    return {inner == region ? Mishap::Kind::None : Mishap::Kind::LeftOpen, inner};
}

void Recorder::unwind_functions(std::size_t depth) noexcept {
    const Frame* frame = top_;
    while (frame > bottom_ + std::min(depth, kMaxDepth) && frame->is_of_function()) {
        --frame;
    }
    if (frame != top_) {
        const Event event{tree_.slot()};
        folded_ = {};
        follow_epoch(event);
        unwind_to(event, frame);
    }
}

void Recorder::end_on_behalf(NameId region) noexcept {
    const CounterReader reader = counters_.suspend();
    end(region);
    counters_.resume(reader);
}

bool Recorder::try_add_value(NameId name, double value) noexcept {
    if (is_busy()) {
        return false;
    }
    const Event event{tree_.slot()};
    arena::ValueCell* cell = is_usual() ? tree_.find_value(name) : nullptr;
    if (cell == nullptr || !cell->fields.is_in(generation_)) {
        return false;
    }
    add_sample(event, *cell, value, time_.now());
    return true;
}

Mishap Recorder::add_value(NameId name, double value) noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    arena::ValueCell* cell = tree_.value(name, generation_);
    if (cell == nullptr) {
        return {Mishap::Kind::NoRoom, top_->region.get()};
    }
    if (!cell->fields.is_in(generation_)) {
        cell->fields.advance_to(generation_);
    }
    add_sample(event, *cell, value, time_.now());
    return {};
}

Mishap Recorder::add_message(const Tally& tally) noexcept {
    return add_tally(top_->node_index, NameId::None, tally, 0);
}

Mishap Recorder::add_ended_call(NameId region, NameId site, const Tally& tally) noexcept {
    // The frame is still there, unless the call had none. Its message counts in any case.
    if (!folded_.empty() || top_ == bottom_ + kMaxDepth || top_[1].region.get() != region) {
        return tally.flow != arena::TallyKey::Flow::None
                   ? add_message({nullptr, tally.bytes, tally.flow, tally.peer})
                   : Mishap{};
    }
    return add_tally(top_[1].node_index, site, tally,
                     arena::minus(tree_.slot().position.live.last_event.get(), top_[1].start));
}

Mishap Recorder::add_tally(NodeIndex node, NameId site, const Tally& tally,
                           Nanoseconds time) noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    arena::TallyCell* cell = tree_.tally(node, tally, site, generation_);
    if (cell == nullptr) {
        return {Mishap::Kind::NoRoom, top_->region.get()};
    }
    if (!cell->fields.is_in(generation_)) {
        cell->fields.advance_to(generation_);
        cell->fields.live.shortest = time;
    }
    count(event, *cell, tally, time);
    return {};
}

void Recorder::add_transfer(const TracedTransfer& transfer) noexcept {
    using Kind = Tracer::Kind;
    constexpr std::array kinds{Kind::Send, Kind::Receive, Kind::Collective};
    const Event event{tree_.slot()};
    follow_epoch(event);
    if (folded_.empty()) {
        const std::uint64_t address =
            std::uint64_t{transfer.communicator} << 32U | static_cast<std::uint32_t>(transfer.tag);
        trace_if_on(event, kinds[static_cast<std::size_t>(transfer.kind)],
                    static_cast<std::uint32_t>(transfer.peer), transfer.bytes);
        trace_if_on(event, Kind::Envelope, transfer.number, static_cast<std::int64_t>(address));
        trace_if_on(event, Kind::Posted, static_cast<std::uint32_t>(transfer.members),
                    transfer.posted != 0 ? transfer.posted : top_->start);
    }
}

void Recorder::catch_up() noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    counters_.charge(event, *top_->node);
    event.charge(*top_->node, time_.now());
}

void Recorder::take_up(TeamRole role, CounterReader counters) noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    role_ = role;
    workers_bottom_ = role.leader != nullptr ? bottom_ : nullptr;
    mirrored_anchor_ = arena::kRootNode;
    mirrored_depth_ = 0;
    bottom_->index = arena::kRootNode;
    forget_callees();
    counters_.start(event, counters);

    arena::Position& position = event.position();
    if (position.running.get() == 0) {
        const Nanoseconds pause =
            std::max(Nanoseconds{0}, arena::minus(time_.now(), position.last_event.get()));
        position.last_event += pause;
        position.origin += pause;
        position.running = 1;
        trace_if_on(event, Tracer::Kind::Start, arena::kRootNode, position.last_event.get());
    }
}

Mishap Recorder::retire() noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    const NameId inner = top_->region.get();
    folded_ = {};
    choose_path();
    unwind_to(event, bottom_);
    event.position().running = 0;
    trace_if_on(event, Tracer::Kind::Stop, arena::kRootNode, event.position().last_event.get());
    counters_.suspend();
    return {inner == NameId::None ? Mishap::Kind::None : Mishap::Kind::LeftOpen, inner};
}

void Recorder::inherit_open_regions(const Recorder& parent) noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    folded_ = parent.folded_;
    for (const Frame& frame : parent.open_frames().subspan(1)) {
        const NameId region = frame.region.get();
        if (const NodeRef child = tree_.child(top_->index.get(), region, generation_)) {
            push(event, prepare_timed(*top_, child, region, token_of(region)),
                 StoppedClock{settings_.origin}, Tracer::Kind::Start);
            complete_begin(region);
            event.add_calls(child.node->times.live.calls, -1);
        }
    }
    choose_path();
}

/// Returns the innermost region.
NameId Recorder::move_anchor() noexcept {
    if (role_.in_team() == 0) {
        anchor_ = top_->index.get();
    }
    return top_->region.get();
}

/// A frame above the top is reached only by way of those below, so this covers them all.
void Recorder::forget_callees() noexcept {
    for (Frame& frame : open_frames()) {
        frame.callee = NameId::None;
    }
}

/// Starts a new generation if a cut has taken this thread since its last event.
void Recorder::follow_epoch(const Event& event) noexcept {
    if (settings_.fenced) {
        std::atomic_thread_fence(std::memory_order_seq_cst);
    }
    const arena::Epoch epoch = epoch_.load(std::memory_order_acquire);
    if (epoch != seen_epoch_) {
        seen_epoch_ = epoch;
        const arena::Epoch taken = tree_.slot().verdict.decide(epoch, true);
        if (taken != generation_) {
            generation_ = taken;
            tree_.slot().position.advance_to(generation_);
            // With every open region saved now, ending one never has to check.
            for (const Frame& frame : open_frames()) {
                touch(event, *frame.node);
            }
            forget_callees();
            bar_switched_off();
            // The cut has charged the innermost region up to its own time. Doing the same here
            // keeps that true even if this core's clock is behind, or is read out of order.
            if (event.position().running.get() != 0) {
                event.charge(*top_->node, header_.latest_cut_time.load());
            }
        }
    }
    tend_trace(event);
    choose_path();
}

void Recorder::tend_trace(const Event& event) noexcept {
    if (header_.tracing.load(std::memory_order_relaxed) == 0) {
        return tracer_.turn_off();
    }
    if (!tracer_.is_on()) {
        tracer_.turn_on(tree_.slot());
    }
    if (tracer_.is_due()) {
        const Nanoseconds began = time_.now();
        if (tracer_.make_room(tree_.slot(), header_.tracing, settings_.trace_patience)) {
            trace_if_on(event, Tracer::Kind::StallBegin, top_->node_index, began);
            trace_if_on(event, Tracer::Kind::StallEnd, top_->node_index, time_.now());
        }
    }
}

void Recorder::trace_if_on(const Event& event, Tracer::Kind kind, std::uint32_t narrow,
                           std::int64_t wide) noexcept {
    if (tracer_.is_on()) {
        trace(event, kind, narrow, wide);
    }
}

/// Readies a node for changes in the current generation.
void Recorder::touch(const Event& /*event*/, arena::Node& node) const noexcept {
    if (!node.times.is_in(generation_)) {
        std::copy_n(node.counts(), settings_.counters, node.counts() + settings_.counters);
        node.times.advance_to(generation_);
        node.times.live.shortest = std::numeric_limits<Nanoseconds>::max();
        node.times.live.longest = 0;
    }
}

/// If the leader has moved, copies its path down to its anchor into this tree, with no calls and no
/// time, and hangs the next regions under it.
void Recorder::rejoin_team(const Event& event) noexcept {
    if (!has_to_rejoin(*top_)) {
        return;
    }
    const Recorder& leader = *role_.leader;
    mirrored_anchor_ = leader.anchor_.get();
    std::size_t depth = 0;
    while (depth < kMaxDepth && leader.bottom_[depth].index.get() < mirrored_anchor_) {
        ++depth;
    }
    NodeIndex index = arena::kRootNode;
    for (mirrored_depth_ = 0; mirrored_depth_ < depth; ++mirrored_depth_) {
        const Frame* frame = leader.bottom_ + mirrored_depth_ + 1;
        if (frame->index.get() == frame[-1].index.get()) {
            continue; // Its region is switched off.
        }
        const NameId region = frame->region.get();
        const NodeRef child =
            region == NameId::None ? NodeRef{} : tree_.child(index, region, generation_);
        if (!child) {
            break;
        }
        touch(event, *child.node); // No cut may have shown it yet, if it is the overflow node.
        index = child.index;
    }
    bottom_->index = index;
}

/// Sends events down the usual path when that has all it takes, through the check of the epoch
/// that it makes anyway.
void Recorder::choose_path() noexcept {
    const bool usual =
        settings_.counters == 0 && !settings_.fenced && folded_.empty() && !tracer_.is_due();
    usual_epoch_ = usual ? seen_epoch_ : arena::kNoEpoch;
    untraced_epoch_ = tracer_.is_on() ? arena::kNoEpoch : usual_epoch_;
}

} // namespace stepprof::runtime
