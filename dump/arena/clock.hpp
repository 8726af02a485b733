#pragma once

#include "utils/base/time.hpp"

#include <cstdint>

namespace stepprof::arena {

/// The processor's constant-rate counter, or 0 where we know of none. It is scaled to run faster
/// than 1 GHz, so that one multiplication turns it into nanoseconds.
[[gnu::always_inline]] inline std::uint64_t read_cycles() noexcept {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    std::uint64_t count = 0;
    asm volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count << 6U;
#else
    return 0;
#endif
}

/// Nanoseconds from the cycle counter. Converting at each event, rather than in the collector,
/// means that nothing is ever rounded afterwards: every sum in a run is exact.
struct CycleClock {
    std::uint64_t scale = 0; ///< Nanoseconds per cycle, times 2^64.

    [[nodiscard, gnu::always_inline]] Nanoseconds at(std::uint64_t cycles) const noexcept {
        __extension__ using Wide = unsigned __int128;
        return static_cast<Nanoseconds>(Wide{cycles} * scale >> 64U);
    }
    [[nodiscard, gnu::always_inline]] Nanoseconds now() const noexcept { return at(read_cycles()); }
};

/// The clock of one process, which its collector reads too.
struct Clock {
    CycleClock cycles; ///< With a scale of 0, CLOCK_MONOTONIC is used instead.

    [[nodiscard]] bool counts_cycles() const noexcept { return cycles.scale != 0; }
    [[nodiscard]] Nanoseconds now() const noexcept {
        return counts_cycles() ? cycles.now() : monotonic_now();
    }
};

} // namespace stepprof::arena
