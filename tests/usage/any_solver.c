/* The "./solver" of the docs and of --help. It has all that their commands ask of one, and ignores
 * its arguments. It takes 100 steps, or with UNTIL_STOPPED in its environment a minute's worth. */

#include <stepprof/stepprof.h>

#include <mpi.h>
#include <stdlib.h>
#include <time.h>

static int is_set(const char* variable) {
    return getenv(variable) != NULL; /* NOLINT(concurrency-mt-unsafe) */
}

static void solve(long nanoseconds) {
    STEPPROF_SCOPE("solve");
    { STEPPROF_SCOPE("tiny_kernel"); }
    const struct timespec pause = {0, nanoseconds};
    nanosleep(&pause, NULL);
    STEPPROF_VALUE("cells", 1000);
}

int main(void) {
    const int has_ranks = is_set("OMPI_COMM_WORLD_SIZE") || is_set("PMI_SIZE");
    const int is_live = is_set("UNTIL_STOPPED");
    if (has_ranks) {
        MPI_Init(NULL, NULL);
    }
    for (int step = 1; step <= (is_live ? 3000 : 100) && !stepprof_stop_requested(); ++step) {
        double split = stepprof_actuator("split", 0.5, 0.1, 0.9);
        solve(is_live ? 20000000 : 1000000);
        if (has_ranks) {
            MPI_Allreduce(MPI_IN_PLACE, &split, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        }
        stepprof_dump("solve", step);
        stepprof_flush();
    }
    if (has_ranks) {
        MPI_Finalize();
    }
    return 0;
}
