// TAU at its fastest: timers that are made once, and the variables that run.py sets.

#include <TAU.h>

#define BENCH_BEGIN(name)                                                                          \
    do {                                                                                           \
        TAU_PROFILE_DECLARE_TIMER(timer)                                                           \
        if (timer == nullptr) {                                                                    \
            TAU_PROFILE_CREATE_TIMER(timer, name, "", TAU_USER)                                    \
        }                                                                                          \
    TAU_PROFILE_START(timer)
#define BENCH_END(name)                                                                            \
    TAU_PROFILE_STOP(timer)                                                                        \
    }                                                                                              \
    while (false)
#pragma GCC diagnostic ignored "-Wshadow"
#include "tests/bench/shapes.hpp"

namespace {

void set_up() {
    TAU_PROFILE_SET_NODE(0)
}

const bool kAdded = bench::add_timer({"TAU", kShapes, set_up});

} // namespace
