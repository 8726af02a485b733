// The floor with counters: two bare PAPI_read calls. PAPI runs one event set per thread, so this
// reads the one that stepprof has started, which also makes the two sides alike in all else.

#include "tests/bench/timers.hpp"

#include <stepprof/stepprof.h>

#include <array>
#include <stdexcept>

#include <papi.h>

namespace {

int running_set = PAPI_NULL;

void find_running_set() {
    STEPPROF_SCOPE("set-up");
    for (int set = 0; set < 1024; ++set) {
        if (int state = 0; PAPI_state(set, &state) == PAPI_OK && (state & PAPI_RUNNING) != 0) {
            running_set = set;
            return;
        }
    }
    throw std::runtime_error{"no counters are running"};
}

void read_twice(long pairs) {
    std::array<long long, 16> totals{};
    for (long done = 0; done < 2 * pairs; ++done) {
        if (PAPI_read(running_set, totals.data()) != PAPI_OK) {
            throw std::runtime_error{"PAPI_read failed"};
        }
    }
}

const bool kAdded =
    bench::add_timer({"floor", {read_twice, read_twice, read_twice}, find_running_set});

} // namespace
