#pragma once

#include "dump/arena/memory.hpp"

#include <utility>

namespace stepprof::arena {

/// Shows threads to the cutters. Not thread-safe; slots are added in the order of their allocation.
class ThreadList {
public:
    explicit ThreadList(Heap& heap) noexcept : heap_{heap} {}

    /// Returns the thread's number.
    std::uint32_t add(ThreadSlot& slot) noexcept {
        slot.number = count_;
        slot.next = std::exchange(latest_, heap_.offset_of(&slot));
        heap_.header().first_thread.store(latest_, std::memory_order_release);
        return count_++;
    }

private:
    Heap& heap_;
    Offset latest_ = 0;
    std::uint32_t count_ = 0;
};

} // namespace stepprof::arena
