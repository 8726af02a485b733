#include "dump/collector/segment_builder.hpp"

#include <algorithm>

namespace stepprof::collector {

using model::EventKind;

void SegmentBuilder::pause() {
    end_segment();
    ending_.reset();
    piece_ = nullptr;
}

void SegmentBuilder::move(Nanoseconds time, model::PathId path) {
    advance(time);
    move_to(path);
}

void SegmentBuilder::enter(Nanoseconds time, model::PathId path) {
    move(time, paths_[path].parent);
    add(EventKind::Enter, path);
    open_.push_back(path);
}

void SegmentBuilder::exit(Nanoseconds time, model::PathId path) {
    ending_.reset();
    if (known_ && !open_.empty()) {
        ending_ = piece_->rows.events.size();
        add_transfers(true);
        advance(time);
        add_transfers(false);
        add(EventKind::Exit, open_.back());
        open_.pop_back();
    }
    transfers_.clear();
    move(time, path);
}

void SegmentBuilder::add_transfers(bool sends) {
    for (const auto& [kind, transfer] : transfers_) {
        if ((kind == EventKind::Send) == sends && window_.contains(time_)) {
            add(kind, innermost());
            piece_->rows.transfers.push_back(transfer);
        }
    }
}

void SegmentBuilder::set_site(model::SiteId site) {
    std::vector<model::Event>& events = piece_->rows.events;
    for (std::size_t i = ending_.value_or(events.size()); i < events.size(); ++i) {
        if (events[i].kind == EventKind::Exit || has_transfer(events[i].kind)) {
            events[i].site = site;
        }
    }
    ending_.reset();
}

void SegmentBuilder::mark(Nanoseconds time, EventKind kind) {
    if (known_) {
        advance(time);
        add(kind, innermost());
    }
}

void SegmentBuilder::break_off(std::int64_t lost) {
    end_segment();
    segment_.lost += lost;
    known_ = false;
    open_.clear();
    transfers_.clear();
    ending_.reset();
}

/// What lies between the two times belongs in a segment, as far as the window goes.
void SegmentBuilder::advance(Nanoseconds time) {
    if (std::exchange(known_, true) && time > time_ && time > window_.first &&
        time_ < window_.last) {
        if (!in_segment_) {
            time_ = std::max(time_, window_.first);
            begin_segment();
        }
        time_ = std::min(time, window_.last);
    }
    if (time > window_.last) {
        end_segment();
    }
    time_ = std::max(time_, time);
}

void SegmentBuilder::move_to(model::PathId path) {
    if (path == innermost()) {
        return;
    }
    // Parents have lower ids, so the two paths meet by shortening whichever has the higher.
    std::vector<model::PathId> missing;
    while (path != innermost()) {
        if (path > innermost()) {
            missing.push_back(std::exchange(path, paths_[path].parent));
        } else {
            add(EventKind::GhostExit, open_.back());
            open_.pop_back();
        }
    }
    std::for_each(missing.rbegin(), missing.rend(), [this](model::PathId ancestor) {
        add(EventKind::GhostEnter, ancestor);
        open_.push_back(ancestor);
    });
}

/// It comes before the event changes `open_`.
void SegmentBuilder::add(EventKind kind, model::PathId path) {
    if (!window_.contains(time_)) {
        return;
    }
    if (in_segment_ && piece_->rows.events.size() >= full_at_) {
        end_segment();
    }
    if (!in_segment_) {
        begin_segment();
    }
    piece_->rows.events.push_back({time_, kind, path});
}

void SegmentBuilder::begin_segment() {
    auto& [events, transfers] = piece_->rows;
    in_segment_ = true;
    segment_.begin = time_;
    segment_.first_event = std::ssize(events);
    segment_.first_transfer = std::ssize(transfers);
    for (const model::PathId path : open_) {
        events.push_back({time_, EventKind::GhostEnter, path});
    }
    full_at_ = events.size() + model::kSegmentEvents - 2 * model::kDeepestPath;
}

void SegmentBuilder::end_segment() {
    if (!std::exchange(in_segment_, false)) {
        return;
    }
    auto& [events, transfers] = piece_->rows;
    for (std::size_t depth = open_.size(); depth > 0; --depth) {
        events.push_back({time_, EventKind::GhostExit, open_[depth - 1]});
    }
    segment_.end = time_;
    segment_.events = std::ssize(events) - segment_.first_event;
    segment_.transfers = std::ssize(transfers) - segment_.first_transfer;
    piece_->segments.push_back(segment_);
    segment_.lost = 0;
    ++segment_.sequence;
}

} // namespace stepprof::collector
