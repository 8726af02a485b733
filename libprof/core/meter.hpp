#pragma once

#include "libprof/core/event.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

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

/// Charges a thread's counters to its regions. They run on without being reset, so an event costs
/// one read.
class CounterMeter {
public:
    /// Counts from here on. A reader that fails, now or later, leaves its counters not measured.
    void start(const Event& event, CounterReader reader) noexcept {
        reader_ =
            reader.measured != 0 && reader.try_read(totals_.data()) ? reader : CounterReader{};
        event.position().measured = reader_.measured;
    }

    /// Reads nothing until resume() gets the result.
    CounterReader suspend() noexcept { return std::exchange(reader_, {}); }
    void resume(CounterReader reader) noexcept { reader_ = reader; }

    /// Gives `node` what has been counted since the latest event.
    [[gnu::always_inline]] void charge(const Event& event, arena::Node& node) noexcept {
        if (reader_.measured == 0) {
            return;
        }
        std::array<long long, kMaxCounters> totals; // NOLINT(*-member-init): read() fills it
        if (!reader_.try_read(totals.data())) [[unlikely]] {
            reader_ = {};
            event.position().measured = 0;
        }
        std::size_t i = 0;
        for (std::uint32_t rest = reader_.measured; rest != 0; rest &= rest - 1, ++i) {
            const long long total = std::max(totals[i], totals_[i]);
            node.counts()[std::countr_zero(rest)] += total - std::exchange(totals_[i], total);
        }
    }

private:
    CounterReader reader_;
    std::array<long long, kMaxCounters> totals_{}; ///< At the latest event.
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
