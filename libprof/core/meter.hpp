#pragma once

#include "utils/base/time.hpp"

#include <cstdint>
#include <span>

namespace stepprof::runtime {

/// Where one thread gets its time and its counts. Only that thread calls it.
class Meter {
public:
    Meter() = default;
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;

    virtual Nanoseconds now() noexcept = 0;

    /// Gives the running total of each counter of the process, and returns a bit for each one that
    /// it could read.
    virtual std::uint32_t read_counters(std::span<std::int64_t> totals) noexcept = 0;

protected:
    ~Meter() = default;
};

} // namespace stepprof::runtime
