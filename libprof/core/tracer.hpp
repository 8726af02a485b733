#pragma once

#include "dump/arena/trace_ring.hpp"

namespace stepprof::runtime {

/// Writes one thread's ring. It never checks for room as it writes: once room is short, the
/// thread's next event takes the general path, which waits for more.
class Tracer {
public:
    using Kind = arena::TraceRecord::Kind;

    /// With a `capacity` of 0 it stays off.
    Tracer(arena::Heap& heap, std::uint32_t capacity) noexcept : heap_{heap}, capacity_{capacity} {}

    [[nodiscard, gnu::always_inline]] bool is_on() const noexcept { return ring_ != nullptr; }

    /// Whether the next event has to see to the ring first.
    [[nodiscard, gnu::always_inline]] bool is_due() const noexcept { return written_ >= due_at_; }

    [[gnu::always_inline]] void write(arena::Position& position, Kind kind, std::uint32_t narrow,
                                      std::int64_t wide) noexcept {
        arena::StoredTraceRecord& record = ring_[written_ & mask_];
        // A reader that sees this record change also sees the count that gave away its place.
        std::atomic_thread_fence(std::memory_order_release);
        record[0] = static_cast<std::uint64_t>(wide);
        record[1] = std::uint64_t{static_cast<std::uint32_t>(kind)} << 32U | narrow;
        std::atomic_thread_fence(std::memory_order_release);
        position.traced = ++written_;
    }

    /// It stays off if the ring would take the room of the call trees.
    void turn_on(arena::ThreadSlot& slot) noexcept;
    void turn_off() noexcept;

    /// For when it is due. Waits for the collector if the ring is full, but not for ever: then the
    /// thread writes over its oldest records, which the collector notices. Returns whether it has
    /// waited.
    bool make_room(const arena::ThreadSlot& slot, const std::atomic<std::uint32_t>& wanted,
                   Nanoseconds patience) noexcept;

private:
    static constexpr std::uint64_t kNever = ~std::uint64_t{0};

    arena::StoredTraceRecord* ring_ = nullptr;
    std::uint64_t mask_ = 0;
    std::uint64_t written_ = 0;
    std::uint64_t due_at_ = kNever;
    std::uint64_t given_up_at_ = kNever; ///< What the collector had taken when patience ran out.
    arena::Heap& heap_;
    std::uint32_t capacity_;
    arena::Offset offset_ = 0; ///< Of the ring.
};

} // namespace stepprof::runtime
