#pragma once

// The hot path. Each event charges the time since the thread's previous event to the innermost open
// region, so exclusive times add up to the elapsed time by construction, and a cut needs only one
// position per thread.

#include "libprof/core/recorder.hpp"

namespace stepprof::runtime {

template <Tracing tracing, class Clock>
inline bool Recorder::try_begin(NameId region, const Clock& clock) noexcept {
    if (is_busy()) [[unlikely]] {
        return false;
    }
    const Event event{tree_.slot()};
    Frame* caller = top_;
    if (!is_usual<tracing>() || (caller->callee != region && !find_callee(*caller, region)))
        [[unlikely]] {
        return false;
    }
    push<tracing>(event, caller + 1, clock);
    return true;
}

template <Tracing tracing, class Clock>
inline bool Recorder::try_end(Token token, const Clock& clock) noexcept {
    if (is_busy()) [[unlikely]] {
        return false;
    }
    const Event event{tree_.slot()};
    Frame* frame = top_;
    if (!is_usual<tracing>() || frame->mark != mark_of(token, Timing::Full)) [[unlikely]] {
        return false;
    }
    pop<tracing>(event, frame, clock.now());
    return true;
}

/// The clock is read last, so that little has to be kept in registers meanwhile.
template <Tracing tracing, class Clock>
inline void Recorder::push(const Event& event, Frame* frame, const Clock& clock,
                           Tracer::Kind kind) noexcept {
    top_ = frame;
    event.add_calls(frame->node->times.live.calls, 1);
    const Nanoseconds now = clock.now();
    frame->start = event.charge(*frame[-1].node, now);
    event.position().current = frame->node_index;
    if (tracing == Tracing::Possible && tracer_.is_on()) [[unlikely]] {
        trace(event, kind, frame->node_index, frame->start);
    }
}

/// Returns how long the call has taken.
template <Tracing tracing>
inline Nanoseconds Recorder::pop(const Event& event, Frame* frame, Nanoseconds now) noexcept {
    arena::Node& node = *frame->node;
    now = event.charge(node, now);
    const Nanoseconds duration = arena::minus(now, frame->start);
    if (duration < node.times.live.shortest.get()) [[unlikely]] {
        node.times.live.shortest = duration;
    }
    if (duration > node.times.live.longest.get()) [[unlikely]] {
        node.times.live.longest = duration;
    }
    event.position().current = frame[-1].node_index;
    if (tracing == Tracing::Possible && tracer_.is_on()) [[unlikely]] {
        trace(event, Tracer::Kind::Exit, frame[-1].node_index, now);
    }
    drop(frame);
    return duration;
}

/// Sets up the frame above `caller`, if the path is known and its node is in this generation.
inline bool Recorder::find_callee(Frame& caller, NameId region) noexcept {
    const NodeRef child = tree_.find(caller.index.get(), region);
    if (!child || !child.node->times.is_in(generation_)) [[unlikely]] {
        return false;
    }
    const bool follows = follows_leader(caller);
    if (has_to_rejoin(caller)) [[unlikely]] {
        return false;
    }
    prepare_timed(caller, child, region, token_of(region));
    if (!follows) {
        caller.callee = region;
    }
    return true;
}

inline Frame* Recorder::prepare_timed(Frame& caller, NodeRef child, NameId region,
                                      Token token) noexcept {
    return caller.prepare_next(child.node, child.index, mark_of(token, Timing::Full), child.index,
                               region);
}

/// All that the end of a call takes if it is not timed. It changes nothing in the arena.
inline void Recorder::drop(Frame* frame) noexcept {
    top_ = frame - 1;
    if (anchor_.get() == frame->index.get()) {
        anchor_ = frame[-1].index.get();
    }
}

/// Requires that the tracer is on.
inline void Recorder::trace(const Event& event, Tracer::Kind kind, std::uint32_t narrow,
                            std::int64_t wide) noexcept {
    tracer_.write(event.position(), kind, narrow, wide);
    if (tracer_.is_due()) [[unlikely]] {
        usual_epoch_ = arena::kNoEpoch;
    }
}

} // namespace stepprof::runtime
