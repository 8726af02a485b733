#pragma once

#include <cstdint>
#include <ctime>

namespace stepprof {

/// A duration, or a time counted from an origin that the context gives. It is a plain integer
/// because it is stored as one, in shared memory, in files and in JSON.
using Nanoseconds = std::int64_t;

inline constexpr Nanoseconds kMicrosecond = 1'000;
inline constexpr Nanoseconds kMillisecond = 1'000 * kMicrosecond;
inline constexpr Nanoseconds kSecond = 1'000 * kMillisecond;
inline constexpr Nanoseconds kMinute = 60 * kSecond;
inline constexpr Nanoseconds kHour = 60 * kMinute;

inline Nanoseconds to_nanoseconds(const timespec& time) noexcept {
    return time.tv_sec * kSecond + time.tv_nsec;
}

inline timespec to_timespec(Nanoseconds time) noexcept {
    return {.tv_sec = time / kSecond, .tv_nsec = time % kSecond};
}

inline Nanoseconds read_clock(clockid_t clock) noexcept {
    timespec time{};
    clock_gettime(clock, &time);
    return to_nanoseconds(time);
}

inline Nanoseconds monotonic_now() noexcept {
    return read_clock(CLOCK_MONOTONIC);
}

inline Nanoseconds unix_now() noexcept {
    return read_clock(CLOCK_REALTIME);
}

/// Sleeps for `duration`, or until a signal arrives.
inline void nap(Nanoseconds duration) noexcept {
    const timespec time = to_timespec(duration);
    nanosleep(&time, nullptr);
}

} // namespace stepprof
