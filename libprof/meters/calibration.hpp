#pragma once

#include "dump/arena/clock.hpp"
#include "libprof/core/recorder.hpp"

namespace stepprof::runtime {

class RealTime final : public TimeSource {
public:
    explicit RealTime(const arena::Clock& clock) noexcept : clock_{clock} {}
    [[nodiscard]] Nanoseconds now() const noexcept override { return clock_.now(); }

private:
    arena::Clock clock_;
};

/// Measures the cycle counter against CLOCK_MONOTONIC over the start-up work that lies between its
/// construction and finish(), so that it need not sleep.
class ClockCalibration {
public:
    /// Without `allow_cycles`, or where the counter is not invariant, the result is
    /// CLOCK_MONOTONIC itself.
    explicit ClockCalibration(bool allow_cycles);

    [[nodiscard]] arena::Clock finish() const;

private:
    struct Reading {
        std::uint64_t cycles = 0;
        Nanoseconds time = 0;
    };
    static Reading read_both();

    bool usable_;
    Reading first_;
};

struct TimerCost {
    double inner = 0; ///< Nanoseconds that an empty region measures.
    double outer = 0; ///< Nanoseconds that it adds to its parent's inclusive time.
};

struct ThinningCost {
    double call = 0;       ///< Nanoseconds that an empty region adds when it is only counted.
    double probe = 0;      ///< The same when it is a probe.
    double probe_bias = 0; ///< How much more than `call` such a probe measures.
};

/// Times empty regions on a recorder of its own, set up as the real ones will be.
TimerCost measure_timer_cost(const arena::Clock& clock, CounterReader counters,
                             Recorder::Settings settings);

ThinningCost measure_thinning_cost(const arena::Clock& clock, Recorder::Settings settings);

} // namespace stepprof::runtime
