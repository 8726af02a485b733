// The floor for any timer: two bare reads of the cycle counter, inline, in a loop that stays in the
// nearest cache whatever the shape.

#include "dump/arena/clock.hpp"
#include "tests/bench/timers.hpp"

namespace {

void read_twice(long pairs) {
    for (long done = 0; done < pairs; ++done) {
        const auto first = stepprof::arena::read_cycles();
        const auto second = stepprof::arena::read_cycles();
        asm volatile("" : : "r"(first), "r"(second));
    }
}

const bool kAdded = bench::add_timer({"floor", {read_twice, read_twice, read_twice}});

} // namespace
