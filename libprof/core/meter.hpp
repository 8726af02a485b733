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
