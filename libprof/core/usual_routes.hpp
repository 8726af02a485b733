#pragma once

// The usual case of the events that go by a route.

#include "libprof/core/usual_path.hpp"

namespace stepprof::runtime {

template <class Clock>
inline bool Recorder::try_enter(Token token, const Clock& clock) noexcept {
    if (is_busy()) [[unlikely]] {
        return false;
    }
    const Event event{tree_.slot()};
    Frame& caller = *top_;
    Frame* frame = top_ + 1;
    if (caller.callee == kThinnedCallee && frame->route->key.token == token) {
        return repeat_thinned(event, frame);
    }
    Route* route = usual_route(caller, token);
    if (route == nullptr || route->countdown <= 0) [[unlikely]] {
        return false;
    }
    if (route->thinned != nullptr) [[likely]] {
        --route->countdown;
        push_thinned(event, caller, *route, Timing::None);
        frame->route = route;
        if (!follows_leader(caller)) {
            caller.callee = kThinnedCallee;
        }
        return true;
    }
    if (route->epoch != usual_epoch_) [[unlikely]] {
        return false;
    }
    --route->countdown;
    push(event, prepare_timed(caller, {route->node, route->index}, route->region, token), clock);
    return true;
}

inline bool Recorder::try_end_untimed(Token token) noexcept {
    Frame* frame = top_;
    if (frame->mark != mark_of(token, Timing::None) || is_busy()) {
        return false;
    }
    drop(frame);
    return true;
}

/// Opens a frame again that a thinned call has left.
inline bool Recorder::repeat_thinned(const Event& event, Frame* frame) noexcept {
    Route& route = *frame->route;
    if (!is_open(route) || route.countdown <= 0) [[unlikely]] {
        return false;
    }
    --route.countdown;
    top_ = frame;
    event.add_calls(route.thinned->fields.live.calls, 1);
    return true;
}

inline bool Recorder::is_open(const Route& route) const noexcept {
    return route.epoch == epoch_.load(std::memory_order_relaxed) && folded_.empty();
}

/// The route, if the usual path is open to it.
inline Route* Recorder::usual_route(const Frame& caller, Token token) const noexcept {
    Route* route = routes_.find({token, caller.index.get()});
    return route != nullptr && is_open(*route) && !has_to_rejoin(caller) ? route : nullptr;
}

inline void Recorder::push_thinned(const Event& event, Frame& caller, const Route& route,
                                   Timing timing) noexcept {
    top_ = caller.prepare_next(caller.node, caller.node_index, mark_of(route.key.token, timing),
                               route.index, route.region);
    event.add_calls(route.thinned->fields.live.calls, 1);
}

} // namespace stepprof::runtime
