#pragma once

#include "dump/model/path_table.hpp"
#include "dump/model/trace.hpp"
#include "utils/base/selection.hpp"

#include <optional>

namespace stepprof::collector {

/// Segments with their rows. Paths and sites are ids of the collector's Dictionary.
struct TracePiece {
    Rank ranks = 1;
    std::vector<model::Segment> segments;
    model::Events rows;
};

/// Makes valid segments of one thread's moves, whatever those are: it adds the ghosts, clips to the
/// window, and keeps time from running backwards.
class SegmentBuilder {
public:
    /// `blank` has the thread's key and cost.
    SegmentBuilder(const model::Segment& blank, const model::PathTable& paths, const Range& window)
        : segment_{blank}, paths_{paths}, window_{window} {}

    /// Says where the segments go until the next call of pause().
    void resume(TracePiece& piece) { piece_ = &piece; }

    /// Ends the segment at the latest time that has been given.
    void pause();

    /// The thread is in `path` from `time` on, though it has begun or ended no call.
    void move(Nanoseconds time, model::PathId path);

    void enter(Nanoseconds time, model::PathId path);

    /// Ends the innermost call, after its transfers, and moves to `path`.
    void exit(Nanoseconds time, model::PathId path);

    void add_transfer(model::EventKind kind, const model::Transfer& transfer) {
        transfers_.emplace_back(kind, transfer);
    }

    /// Gives the site of the call that has just ended.
    void set_site(model::SiteId site);

    void mark(Nanoseconds time, model::EventKind kind);

    /// Nothing is known of the thread from here to its next move, where `lost` events are missing.
    void break_off(std::int64_t lost);

private:
    void advance(Nanoseconds time);
    void move_to(model::PathId path);
    void add(model::EventKind kind, model::PathId path);
    void add_transfers(bool sends);
    void begin_segment();
    void end_segment();
    [[nodiscard]] model::PathId innermost() const {
        return open_.empty() ? model::kEmptyPath : open_.back();
    }

    model::Segment segment_;
    const model::PathTable& paths_;
    Range window_;
    TracePiece* piece_ = nullptr;
    bool known_ = false; ///< Whether the thread is known to be in `open_` since `time_`.
    bool in_segment_ = false;
    Nanoseconds time_ = -kLargestFigure;
    std::vector<model::PathId> open_;
    std::vector<std::pair<model::EventKind, model::Transfer>> transfers_;
    std::size_t full_at_ = 0; ///< The number of the piece's events that fills the segment.
    std::optional<std::size_t> ending_; ///< The first event of the call that has just ended.
};

} // namespace stepprof::collector
