/* One rank of a large job that takes little CPU time.
 *
 *     crowd DUMPS PATHS
 *
 * In each step rank r calls each of PATHS regions 1 + r % 3 times, below "step". Every 16th rank
 * also calls "output". */
#include "tests/bench/crowd.h"

#include <stepprof/stepprof.h>

#include <stdio.h>
#include <stdlib.h>

static void work(int rank, long paths) {
    STEPPROF_SCOPE("step");
    for (long path = 0; path < paths; ++path) {
        char name[32];
        snprintf(name, sizeof name, "region_%ld", path);
        for (int call = 0; call <= rank % 3; ++call) {
            STEPPROF_SCOPE(name);
        }
    }
    if (rank % 16 == 0) {
        STEPPROF_SCOPE("output");
    }
}

int main(int count, char** values) {
    if (count != 3) {
        return 2;
    }
    const int rank = crowd_join();
    for (int step = 1; step <= strtol(values[1], NULL, 10); ++step) {
        work(rank, strtol(values[2], NULL, 10));
        crowd_keep_step(step);
        if (stepprof_dump("solve", step) != STEPPROF_OK) {
            return 1;
        }
    }
    crowd_leave();
    return 0;
}
