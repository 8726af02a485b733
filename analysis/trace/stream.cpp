#include "analysis/trace/stream.hpp"

namespace stepprof::trace {
namespace {

bool goes_on(const Piece& before, const Piece& after) {
    return before.end == after.begin && after.segment.lost == 0;
}

bool is_ghost_at(const Event& event, Event::Kind kind, Nanoseconds time) {
    return event.ghost && event.kind == kind && event.time == time;
}

} // namespace

Stream::Stream(const Trace& trace, ThreadId thread) : trace_{&trace}, thread_{thread} {
    refill();
}

void Stream::pop() {
    if (++position_ == events_.size()) {
        refill();
    }
}

void Stream::refill() {
    const std::vector<Piece>& pieces = item(trace_->threads(), thread_).pieces;
    events_ = std::vector<Event>{};
    position_ = 0;
    for (; events_.empty() && next_piece_ < pieces.size(); ++next_piece_) {
        const Piece& piece = pieces[next_piece_];
        begin_piece(piece);
        if (next_piece_ + 1 == pieces.size() || !goes_on(piece, pieces[next_piece_ + 1])) {
            mark(Event::Kind::Pause, piece.end, piece, model::kEmptyPath);
            continue;
        }
        auto ghosts = events_.end();
        while (ghosts != events_.begin() && is_ghost_at(ghosts[-1], Event::Kind::Exit, piece.end)) {
            --ghosts;
        }
        held_back_.assign(ghosts, events_.end());
        events_.erase(ghosts, events_.end());
    }
}

void Stream::begin_piece(const Piece& piece) {
    const std::vector<Event> read = trace_->read(piece);
    std::span<const Event> rest = read;
    PathId open = model::kEmptyPath;
    while (!held_back_.empty() && !rest.empty() && rest.front().path == held_back_.back().path &&
           is_ghost_at(rest.front(), Event::Kind::Enter, piece.begin)) {
        open = rest.front().path;
        rest = rest.subspan(1);
        held_back_.pop_back();
    }
    events_.swap(held_back_);
    events_.reserve(events_.size() + rest.size() + 2);

    const Piece* before =
        next_piece_ > 0 ? &item(trace_->threads(), thread_).pieces[next_piece_ - 1] : nullptr;
    if (before == nullptr || !goes_on(*before, piece)) {
        mark(Event::Kind::Resume, piece.begin, piece, open);
    } else if (before->interval != piece.interval) {
        mark(Event::Kind::NextInterval, piece.begin, piece, open);
    }
    append(rest, piece);
    event_cost_ = piece.segment.event_cost;
}

void Stream::mark(Event::Kind kind, Nanoseconds time, const Piece& piece, PathId path) {
    const Event event{.time = time, .kind = kind, .path = path};
    append({&event, 1}, piece);
}

void Stream::append(std::span<const Event> events, const Piece& piece) {
    for (const Event& event : events) {
        Event& added = events_.emplace_back(event);
        added.thread = thread_;
        added.interval = piece.interval;
    }
}

} // namespace stepprof::trace
