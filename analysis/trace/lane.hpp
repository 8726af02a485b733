#pragma once

#include "analysis/trace/clock.hpp"
#include "analysis/trace/stream.hpp"

#include <deque>

namespace stepprof::trace {

/// One thread during a merge: what it has still to do, its clock, and the calls that it is in.
class Lane {
public:
    struct Frame {
        PathId path = model::kEmptyPath;
        Nanoseconds recorded = 0;
        Stamp begin;
    };

    Lane(const Trace& trace, ThreadId thread)
        : trace_{&trace}, thread_{thread}, stream_{trace, thread}, clock_{
                                                                       trace.query().compensate} {}

    [[nodiscard]] std::span<const Event> ahead() const { return stream_.ahead(); }
    [[nodiscard]] const Stamp& now() const { return clock_.now(); }

    /// Gives the next event its time, as Clock::advance() does.
    Nanoseconds advance(const Stamp& cause, Nanoseconds floor) {
        return clock_.advance(ahead().front(), stream_.event_cost(), cause, floor);
    }

    /// Takes that event, with its new time.
    Event pop();

    /// The innermost call. Outside every region it is an empty one that has just begun.
    [[nodiscard]] Frame frame() const;
    [[nodiscard]] Call call(SiteId site) const;

    /// The Collective with which the innermost call is going to end, if that is in sight.
    [[nodiscard]] const Event* coming_collective() const;

    /// For a Receive that has just been taken, as Links::post.
    [[nodiscard]] Call post_of(const Event& receive) const;

private:
    struct Post {
        Range recorded;
        Call call;
    };

    const Trace* trace_;
    ThreadId thread_;
    Stream stream_;
    Clock clock_;
    std::vector<Frame> frames_;
    std::deque<Post> posts_; ///< The latest calls that may have posted a receive.
};

} // namespace stepprof::trace
