#pragma once

// The call patterns that are timed, written once for the floor, stepprof and each peer. A file
// defines BENCH_BEGIN and BENCH_END for a literal name, includes this, and registers kShapes.

#include "tests/bench/timers.hpp"

// clang-format off
#define BENCH_PAIR(name, ...) BENCH_BEGIN(name); __VA_ARGS__ BENCH_END(name);
#define BENCH_LEAF(name) BENCH_PAIR(name, )

#define BENCH_10(p) BENCH_LEAF(p "0") BENCH_LEAF(p "1") BENCH_LEAF(p "2") BENCH_LEAF(p "3") \
                    BENCH_LEAF(p "4") BENCH_LEAF(p "5") BENCH_LEAF(p "6") BENCH_LEAF(p "7") \
                    BENCH_LEAF(p "8") BENCH_LEAF(p "9")
#define BENCH_HUNDRED(p) BENCH_10(p "0") BENCH_10(p "1") BENCH_10(p "2") BENCH_10(p "3") \
                         BENCH_10(p "4") BENCH_10(p "5") BENCH_10(p "6") BENCH_10(p "7") \
                         BENCH_10(p "8") BENCH_10(p "9")

#define BENCH_FIVE_DEEP(p, ...) BENCH_PAIR(p "1", BENCH_PAIR(p "2", BENCH_PAIR(p "3", \
                                BENCH_PAIR(p "4", BENCH_PAIR(p "5", __VA_ARGS__)))))
// clang-format on

namespace { // NOLINT(misc-anonymous-namespace-in-header)

// NOLINTBEGIN(misc-definitions-in-headers,readability-function-*): each includer has its own

void hot(long pairs) {
    for (long done = 0; done < pairs; ++done) {
        BENCH_LEAF("hot")
    }
}

void deep(long pairs) {
    for (long done = 0; done < pairs; done += 10) {
        BENCH_FIVE_DEEP("outer", BENCH_FIVE_DEEP("inner", ))
    }
}

void wide(long pairs) {
    for (long done = 0; done < pairs; done += 1000) {
        BENCH_HUNDRED("sibling0")
        BENCH_HUNDRED("sibling1")
        BENCH_HUNDRED("sibling2")
        BENCH_HUNDRED("sibling3")
        BENCH_HUNDRED("sibling4")
        BENCH_HUNDRED("sibling5")
        BENCH_HUNDRED("sibling6")
        BENCH_HUNDRED("sibling7")
        BENCH_HUNDRED("sibling8")
        BENCH_HUNDRED("sibling9")
    }
}

constexpr bench::Shapes kShapes{hot, deep, wide};

// NOLINTEND(misc-definitions-in-headers,readability-function-*)

} // namespace
