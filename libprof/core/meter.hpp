#pragma once

#include "utils/base/time.hpp"

#include <cstdint>

namespace stepprof::runtime {

/// A thread's running counters. This is PAPI_read() itself rather than a wrapper round it, because
/// where that makes a system call, every return afterwards is mispredicted.
struct CounterReader {
    /// Gives the totals of the counters that are measured, in order. Returns 0 on success.
    int (*read)(int set, long long* totals) = nullptr;
    int set = 0;
    std::uint32_t measured = 0; ///< Bit i is set if the process's counter i is among them.
    /// If set, `read` would crash while this gives 0, as after the application's PAPI_shutdown().
    int (*is_up)() = nullptr;

    [[nodiscard, gnu::always_inline]] bool try_read(long long* totals) const noexcept {
        return (is_up == nullptr || is_up() != 0) && read(set, totals) == 0;
    }
};

/// Where a recorder gets the time outside its usual path. Tests give it a scripted one.
class TimeSource {
public:
    TimeSource() = default;
    TimeSource(const TimeSource&) = delete;
    TimeSource& operator=(const TimeSource&) = delete;

    [[nodiscard]] virtual Nanoseconds now() const noexcept = 0;

protected:
    ~TimeSource() = default;
};

} // namespace stepprof::runtime
