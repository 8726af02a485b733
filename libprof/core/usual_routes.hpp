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
    Route* route = usual_route(caller, token);
    if (route == nullptr || route->countdown <= 0) [[unlikely]] {
        return false;
    }
    if (route->thinned != nullptr) [[likely]] {
        --route->countdown;
        push_thinned(event, caller, *route, Timing::None);
        return true;
    }
    if (route->epoch != usual_epoch_) [[unlikely]] {
        return false;
    }
    --route->countdown;
    push(event, prepare_timed(caller, {route->node, route->index}, route->region, token), clock);
    return true;
}

template <class Clock>
inline bool Recorder::try_leave(Token token, const Clock& clock) noexcept {
    Frame* frame = top_;
    if (frame->mark != mark_of(token, Timing::None)) {
        return try_end(token, clock);
    }
    if (is_busy()) [[unlikely]] {
        return false;
    }
    drop(frame);
    return true;
}

/// The route, if the usual path is open to it.
inline Route* Recorder::usual_route(const Frame& caller, Token token) const noexcept {
    Route* route = routes_.find({token, caller.index.get()});
    const bool open = route != nullptr && route->epoch == epoch_.load(std::memory_order_relaxed) &&
                      !has_to_rejoin(caller) && folded_.empty();
    return open ? route : nullptr;
}

inline void Recorder::push_thinned(const Event& event, Frame& caller, const Route& route,
                                   Timing timing) noexcept {
    top_ = caller.prepare_next(caller.node, caller.node_index, mark_of(route.key.token, timing),
                               route.index, route.region);
    event.add_calls(route.thinned->fields.live.calls, 1);
}

} // namespace stepprof::runtime
