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

void Tracer::turn_on(arena::ThreadSlot& slot) noexcept {
    if (offset_ == 0) {
        const std::size_t size = capacity_ * sizeof(arena::StoredTraceRecord);
        const bool fits = size > 0 && heap_.used() + size <= heap_.capacity() / 2;
        const arena::Offset ring = fits ? heap_.allocate(size, arena::kCacheLine) : 0;
        slot.trace_ring = offset_ = ring != 0 ? ring : arena::kNoRoomForRing;
    }
    if (offset_ != arena::kNoRoomForRing) {
        ring_ = &heap_.at<arena::StoredTraceRecord>(offset_);
        mask_ = capacity_ - 1;
        due_at_ = written_ == 0 ? capacity_ - arena::kRecordsPerEvent : written_;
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
