#include "analysis/trace/clock.hpp"

namespace stepprof::trace {

Nanoseconds Clock::advance(const Event& event, double event_cost, Stamp cause, Nanoseconds floor) {
    // Only a damaged trace comes near this, and there it keeps sums of times from overflowing.
    constexpr Nanoseconds latest = 4 * kLargestFigure;
    if (recorded_ == Stamp::kLongAgo) {
        recorded_ = event.time;
        now_ = {event.time, event.time};
    }
    // The segments of a collector and of its successor may overlap.
    const Nanoseconds recorded = std::max(recorded_, event.time);
    undecayed_ += recorded - recorded_;
    const Nanoseconds lead =
        std::max<Nanoseconds>(now_.corrected - recorded_ - undecayed_ / kDecay, 0);
    undecayed_ = lead > 0 ? undecayed_ % kDecay : 0;
    const Nanoseconds by_itself = std::min(recorded + lead, latest);

    Stamp next;
    next.corrected = std::max({by_itself, cause.corrected, compensate_ ? by_itself : floor});
    next.shown = next.corrected;
    if (compensate_) {
        // Up to its cause the thread has only waited, so just what follows is a duration to keep.
        cause.raise_to(now_);
        next.shown = std::max(cause.shown + less_cost(next.corrected - cause.corrected), floor);
        if (!event.ghost && (event.kind == Event::Kind::Enter || event.kind == Event::Kind::Exit)) {
            // The cost is a mean. What a short gap cannot pay is carried over, but not for ever.
            owed_ = std::min(owed_, event_cost) + event_cost;
        }
        stalled_ =
            event.kind == Event::Kind::StallBegin ||
            (stalled_ && event.kind != Event::Kind::StallEnd && event.kind != Event::Kind::Pause);
    }
    recorded_ = recorded;
    now_ = next;
    return next.corrected - by_itself;
}

Nanoseconds Clock::less_cost(Nanoseconds duration) {
    if (stalled_) {
        return 0;
    }
    const Nanoseconds paid = std::min(duration, static_cast<Nanoseconds>(owed_));
    owed_ -= static_cast<double>(paid);
    return duration - paid;
}

} // namespace stepprof::trace
