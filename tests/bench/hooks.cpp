// hooks PAIRS ROUNDS
//
// Times the compiler's hooks round an empty function, whoever supplies them, and prints as
// pairs.cpp does. It includes no C++ header, whose functions would have hooks too.

// NOLINTBEGIN(modernize-deprecated-headers)
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
// NOLINTEND(modernize-deprecated-headers)

namespace {

[[gnu::always_inline, gnu::no_instrument_function]] inline void read_cycles() {
#ifdef __x86_64__
    asm volatile("rdtsc" : : : "rax", "rdx");
#else
    asm volatile("mrs x0, cntvct_el0" : : : "x0");
#endif
}

[[gnu::no_instrument_function]] double now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
}

[[gnu::always_inline]] inline void hot() {}

} // namespace

[[gnu::no_instrument_function]] int main(int count, char** values) {
    const long pairs = count == 3 ? strtol(values[1], nullptr, 10) : 0;
    for (long round = count == 3 ? strtol(values[2], nullptr, 10) : 0; round > 0; --round) {
        const double start = now();
        for (long done = 0; done < pairs; ++done) {
            read_cycles();
            read_cycles();
        }
        const double middle = now();
        for (long done = 0; done < pairs; ++done) {
            hot();
        }
        const double end = now();
        printf("hot floor %f\nhot stepprof %f\n", (middle - start) / static_cast<double>(pairs),
               (end - middle) / static_cast<double>(pairs));
    }
}
