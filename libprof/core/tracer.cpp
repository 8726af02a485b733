#include "libprof/core/tracer.hpp"

#include <cerrno>

#include <sys/syscall.h>
#include <unistd.h>

namespace stepprof::runtime {
namespace {

/// Unlike nanosleep(), it is no point of cancellation and leaves errno alone.
void doze() noexcept {
    const int saved = errno;
    const timespec time = to_timespec(100 * kMicrosecond);
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &time, nullptr);
    errno = saved;
}

} // namespace

Tracer::Tracer(arena::Heap& heap, arena::ThreadSlot& slot, std::uint32_t capacity) noexcept {
    const std::size_t size = capacity * sizeof(arena::StoredTraceRecord);
    const bool fits = size > 0 && heap.used() + size <= heap.capacity() / 2;
    if (const arena::Offset ring = fits ? heap.allocate(size, arena::kCacheLine) : 0) {
        ring_ = &heap.at<arena::StoredTraceRecord>(ring);
        mask_ = capacity - 1;
        due_at_ = capacity - arena::kRecordsPerEvent;
        slot.trace_ring = ring;
    }
}

void Tracer::turn_off() noexcept {
    ring_ = nullptr;
    due_at_ = kNever;
}

bool Tracer::make_room(const arena::ThreadSlot& slot, const std::atomic<std::uint32_t>& wanted,
                       Nanoseconds patience) noexcept {
    const std::uint64_t usable = mask_ + 1 - arena::kRecordsPerEvent;
    Nanoseconds deadline = 0;
    for (;; doze()) {
        const std::uint64_t taken = std::min(slot.trace_taken.load(), written_);
        if (written_ < taken + usable) {
            due_at_ = taken + usable;
            return deadline != 0;
        }
        const bool waited = deadline != 0;
        deadline = waited ? deadline : monotonic_now() + patience;
        // A collector that has let the thread down is not waited for until it has done something.
        if (taken == given_up_at_ || wanted == 0 || monotonic_now() >= deadline) {
            given_up_at_ = taken;
            due_at_ = written_ + usable / 2;
            return waited;
        }
    }
}

} // namespace stepprof::runtime
