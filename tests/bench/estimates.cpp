// estimates STEPS ROUNDS
//
// Times a chain of STEPS multiplications in three ways that take turns: as a function from
// `stepprof cc`, which has a budget; under a macro, which is timed in full; and by the loop round
// it.

#include "utils/base/time.hpp"

#include <stepprof/hooks.h>

#include <cstdlib>
#include <iostream>

namespace {

std::uint64_t state = 1;

/// Its length varies by a half either way.
[[gnu::noinline]] void budgeted(long steps, long call) {
    std::uint64_t value = state;
    for (long step = steps / 2 + call % steps; step > 0; --step) {
        value = value * value + 1;
    }
    state = value;
    asm volatile("" : : : "memory");
}

} // namespace

int main(int count, char** values) {
    const long steps = count == 3 ? std::strtol(values[1], nullptr, 10) : 1;
    const long rounds = count == 3 ? std::strtol(values[2], nullptr, 10) : 0;
    constexpr long calls = 20'000;
    const auto function = reinterpret_cast<std::uintptr_t>(&budgeted);
    stepprof::Nanoseconds bare = 0;
    for (long round = 0; round < rounds; ++round) {
        for (long call = 0; call < calls; ++call) {
            stepprof_hook_enter(function);
            budgeted(steps, call);
            stepprof_hook_exit(function);
        }
        for (long call = 0; call < calls; ++call) {
            STEPPROF_SCOPE("full");
            budgeted(steps, call);
        }
        const stepprof::Nanoseconds start = stepprof::monotonic_now();
        for (long call = 0; call < calls; ++call) {
            budgeted(steps, call);
        }
        bare += stepprof::monotonic_now() - start;
    }
    std::cout << "calls " << calls * rounds << "\nbare_ns " << bare << '\n';
}
