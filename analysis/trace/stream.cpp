#include "analysis/trace/stream.hpp"

#include <algorithm>

namespace stepprof::trace {
namespace {

bool goes_on(const Piece& before, const Piece& after) {
    return before.end == after.begin && after.segment.lost == 0;
}

bool is_ghost_at(const Event& event, Event::Kind kind, Nanoseconds time) {
    return event.ghost && event.kind == kind && event.time == time;
}

/// The latest Enter of `path`, or the end if that is not among the last few events. An MPI call has
/// few inside it, and the limit bounds what is held for one that has many.
std::vector<Event>::iterator entry_of(std::vector<Event>& events, PathId path) {
    const auto stop = events.rbegin() + std::min(std::ssize(events), model::kSegmentEvents);
    const auto found = std::find_if(events.rbegin(), stop, [path](const Event& event) {
        return event.kind == Event::Kind::Enter && event.path == path;
    });
    return found == stop ? events.end() : std::prev(found.base());
}

/// For the last event, a Send. It is recorded once its call has returned, so it comes after any
/// seam, stall or region within that call, by when its message may long have arrived.
void move_to_start_of_call(std::vector<Event>& events) {
    const auto entry = entry_of(events, events.back().path);
    if (entry != events.end()) {
        events.back().time = entry->time;
        const auto place = std::find_if(entry + 1, events.end() - 1, [](const Event& event) {
            return event.kind != Event::Kind::Send;
        });
        std::rotate(place, events.end() - 1, events.end());
    }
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
        hold_back(piece.end);
    }
}

void Stream::hold_back(Nanoseconds seam) {
    auto first = events_.end();
    PathId call = model::kEmptyPath;
    for (; first != events_.begin() && is_ghost_at(first[-1], Event::Kind::Exit, seam); --first) {
        if (item(trace_->paths(), first[-1].path).category == Category::MpiPointToPoint) {
            call = first[-1].path;
        }
    }
    first = call == model::kEmptyPath ? first : std::min(first, entry_of(events_, call));
    held_back_.assign(first, events_.end());
    events_.erase(first, events_.end());
}

void Stream::begin_piece(const Piece& piece) {
    const std::vector<Event> read = trace_->read(piece);
    std::span<const Event> rest = read;
    PathId open = model::kEmptyPath;
    while (!held_back_.empty() && !rest.empty() && rest.front().path == held_back_.back().path &&
           is_ghost_at(held_back_.back(), Event::Kind::Exit, piece.begin) &&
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
        if (event.kind == Event::Kind::Send) {
            move_to_start_of_call(events_);
        }
    }
}

} // namespace stepprof::trace
