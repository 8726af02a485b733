// Watches the clock for two seconds, and prints the share of them that interrupts have taken.

#include "utils/base/time.hpp"

#include <stepprof/stepprof.h>

#include <iostream>

int main() {
    using namespace stepprof;
    STEPPROF_FUNCTION();
    constexpr Nanoseconds duration = 2 * kSecond;
    Nanoseconds taken = 0;
    for (Nanoseconds now = monotonic_now(), end = now + duration; now < end;) {
        const Nanoseconds before = now;
        now = monotonic_now();
        // A longer gap is another process's turn.
        if (now - before > 300 && now - before < 200 * kMicrosecond) {
            taken += now - before;
        }
    }
    std::cout << "taken " << static_cast<double>(taken) / duration << '\n';
}
