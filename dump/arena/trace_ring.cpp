#include "dump/arena/trace_ring.hpp"

namespace stepprof::arena {

TraceStretch take_from_ring(const View& view, ThreadSlot& slot, std::uint64_t capacity) {
    const auto* ring =
        &view.at<StoredTraceRecord>(slot.trace_ring.load(), capacity * sizeof(StoredTraceRecord));
    const std::uint64_t taken = slot.trace_taken.load();
    const std::uint64_t written = slot.position.live.traced.get();
    std::atomic_thread_fence(std::memory_order_acquire);
    if (written < taken || written > kLargestFigure) {
        throw Corrupt{"a trace has gone backwards"};
    }
    // The thread may be writing the record after its latest, in the place of the oldest.
    const auto oldest_whole = [&](std::uint64_t count) {
        return std::clamp(count - std::min(count, capacity - 1), taken, written);
    };

    TraceStretch stretch{oldest_whole(written), {}};
    stretch.records.reserve(written - stretch.first);
    for (std::uint64_t number = stretch.first; number < written; ++number) {
        const StoredTraceRecord& stored = ring[number & (capacity - 1)];
        const std::uint64_t rest = stored[1].get();
        stretch.records.push_back({static_cast<std::int64_t>(stored[0].get()),
                                   static_cast<std::uint32_t>(rest),
                                   TraceRecord::Kind{static_cast<std::uint32_t>(rest >> 32U)}});
    }
    std::atomic_thread_fence(std::memory_order_acquire);
    const std::uint64_t first =
        std::max(stretch.first, oldest_whole(slot.position.live.traced.get()));
    stretch.records.erase(stretch.records.begin(),
                          stretch.records.begin() +
                              static_cast<std::ptrdiff_t>(first - stretch.first));
    stretch.first = first;
    slot.trace_taken.store(written);
    return stretch;
}

} // namespace stepprof::arena
