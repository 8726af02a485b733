#pragma once

#include "dump/arena/layout.hpp"

namespace stepprof::runtime {

/// Marks a thread busy while it lasts. Whatever changes the thread's records in the arena is a
/// member of it, or takes one as a parameter.
class Event {
public:
    [[gnu::always_inline]] explicit Event(arena::ThreadSlot& slot) noexcept : slot_{&slot} {
        slot_->busy.store(1, std::memory_order_relaxed);
        // The cutter's membarrier() turns this into a full fence, on the rare occasion that one is
        // needed between this store and the load of the epoch.
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;
    [[gnu::always_inline]] ~Event() { slot_->busy.store(0, std::memory_order_release); }

    [[nodiscard, gnu::always_inline]] arena::Position& position() const noexcept {
        return slot_->position.live;
    }

    /// Charges the innermost region, and returns the time, which never runs backwards. The order of
    /// the stores lets the collector complete the event if the process dies between them.
    // NOLINTNEXTLINE(modernize-use-nodiscard): charging is the point
    [[gnu::always_inline]] Nanoseconds charge(arena::Node& node, Nanoseconds now) const noexcept {
        const Nanoseconds previous = position().last_event.get();
        if (now < previous) [[unlikely]] {
            return previous;
        }
        position().last_event = now;
        std::atomic_signal_fence(std::memory_order_release);
        node.times.live.exclusive += arena::minus(now, previous);
        return now;
    }

    /// `count` is that of a node or of a thinned path.
    [[gnu::always_inline]] void add_calls(arena::Word<std::int64_t>& count,
                                          std::int64_t calls) const noexcept {
        count += calls;
        position().check += static_cast<std::uint64_t>(calls);
    }

private:
    /// It never changes, but GCC keeps an object that is wholly constant on the stack.
    mutable arena::ThreadSlot* slot_;
};

} // namespace stepprof::runtime
