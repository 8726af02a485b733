#pragma once

// One thread's controlled logical clock. docs/waits.md gives the rules.

#include "analysis/trace/event.hpp"

#include <algorithm>
#include <limits>

namespace stepprof::trace {

/// When an event has happened.
struct Stamp {
    static constexpr Nanoseconds kLongAgo = std::numeric_limits<Nanoseconds>::min();

    Nanoseconds corrected = kLongAgo; ///< After all that has caused it.
    Nanoseconds shown = kLongAgo; ///< The same, less the cost of recording if that is asked for.

    void raise_to(const Stamp& other) {
        corrected = std::max(corrected, other.corrected);
        shown = std::max(shown, other.shown);
    }
};

class Clock {
public:
    /// A clock that has been put forward gives back one part in so many of the time that follows.
    /// That is far more than clocks drift, and changes no duration by more than 1%.
    static constexpr Nanoseconds kDecay = 100;

    explicit Clock(bool compensate) : compensate_{compensate} {}

    /// Moves on to the thread's next event. It is put no earlier than `cause`, the latest of the
    /// events that it has waited for, and is shown no earlier than `floor`. Returns how far the
    /// clock has had to be put forward.
    Nanoseconds advance(const Event& event, double event_cost, Stamp cause, Nanoseconds floor);

    [[nodiscard]] const Stamp& now() const { return now_; }

private:
    [[nodiscard]] Nanoseconds less_cost(Nanoseconds duration);

    bool compensate_;
    bool stalled_ = false;
    Nanoseconds recorded_ = Stamp::kLongAgo;
    Stamp now_;
    Nanoseconds undecayed_ = 0; ///< Time that has passed, and is too short yet to give any back.
    double owed_ = 0;           ///< Cost that has not been taken out yet.
};

} // namespace stepprof::trace
