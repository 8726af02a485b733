#pragma once

#include "analysis/trace/trace.hpp"

#include <span>

namespace stepprof::trace {

/// One thread's events in order, a segment at a time, with the times as recorded. Where a segment
/// goes on from the one before, the ghosts at the seam are left out. A Send follows its call's
/// Enter.
class Stream {
public:
    Stream(const Trace& trace, ThreadId thread);

    /// The next event and those after it that have been read. It is empty only at the end.
    [[nodiscard]] std::span<const Event> ahead() const {
        return std::span{events_}.subspan(position_);
    }

    void pop();

    /// What recording an entry or an exit costs at this point.
    [[nodiscard]] double event_cost() const { return event_cost_; }

private:
    void refill();
    void hold_back(Nanoseconds seam);
    void begin_piece(const Piece& piece);
    void mark(Event::Kind kind, Nanoseconds time, const Piece& piece, PathId path);
    void append(std::span<const Event> events, const Piece& piece);

    const Trace* trace_;
    ThreadId thread_;
    std::size_t next_piece_ = 0;
    std::vector<Event> events_;
    std::size_t position_ = 0;
    double event_cost_ = 0;
    /// The end of the latest piece, if the next goes on from it: its ghosts, the outermost last,
    /// and before them any unfinished call that may turn out to have a Send.
    std::vector<Event> held_back_;
};

} // namespace stepprof::trace
