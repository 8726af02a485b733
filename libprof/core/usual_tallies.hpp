#pragma once

// The usual case of counting an MPI call, or a message of one.

#include "libprof/core/usual_path.hpp"

namespace stepprof::runtime {

template <class Clock>
inline bool Recorder::try_end_call(NameId region, const Tally& tally, const Clock& clock) noexcept {
    if (is_busy()) [[unlikely]] {
        return false;
    }
    const Event event{tree_.slot()};
    Frame* frame = top_;
    arena::TallyCell* cell = frame->region.get() == region ? usual_tally(*frame, tally) : nullptr;
    if (cell == nullptr) [[unlikely]] {
        return false;
    }
    count(event, *cell, tally, pop(event, frame, clock.now()));
    return true;
}

inline bool Recorder::try_add_message(const Tally& tally) noexcept {
    if (is_busy()) [[unlikely]] {
        return false;
    }
    const Event event{tree_.slot()};
    arena::TallyCell* cell = usual_tally(*top_, tally);
    if (cell != nullptr) [[likely]] {
        count(event, *cell, tally, 0);
    }
    return cell != nullptr;
}

/// The frame's cell, if the usual path is open and the cell is in this generation.
inline arena::TallyCell* Recorder::usual_tally(const Frame& frame,
                                               const Tally& tally) const noexcept {
    if (!is_usual()) [[unlikely]] {
        return nullptr;
    }
    arena::TallyCell* cell = tree_.find_tally(frame.node_index, tally);
    return cell != nullptr && cell->fields.is_in(generation_) ? cell : nullptr;
}

inline void Recorder::count(const Event& event, arena::TallyCell& cell, const Tally& tally,
                            Nanoseconds time) noexcept {
    arena::TallyFields& fields = cell.fields.live;
    if (time < fields.shortest.get()) [[unlikely]] {
        fields.shortest = time;
    }
    fields.time += time;
    fields.bytes += std::max<std::int64_t>(tally.bytes, 0);
    // As with a value, the count comes last.
    std::atomic_signal_fence(std::memory_order_release);
    fields.count += 1;
    if (tracer_.is_on() && cell.key.site != NameId::None) [[unlikely]] {
        trace(event, Tracer::Kind::Site, static_cast<std::uint32_t>(cell.key.site), 0);
    }
}

} // namespace stepprof::runtime
