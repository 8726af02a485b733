// GPTL at its fastest: the cycle counter, and handles in place of names.

#include <gptl.h>

#define BENCH_BEGIN(name)                                                                          \
    do {                                                                                           \
        static int handle = 0;                                                                     \
    GPTLstart_handle(name, &handle)
#define BENCH_END(name)                                                                            \
    GPTLstop_handle(name, &handle);                                                                \
    }                                                                                              \
    while (false)
#pragma GCC diagnostic ignored "-Wshadow"
#include "tests/bench/shapes.hpp"

namespace {

void set_up() {
    GPTLsetutr(GPTLnanotime);
    GPTLinitialize();
}

const bool kAdded = bench::add_timer({"GPTL", kShapes, set_up});

} // namespace
