#include "tests/bench/crowd.h"

#include <mpi.h>

#include <time.h>

int crowd_join(void) {
    int rank = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

void crowd_keep_step(int step) {
    const struct timespec pause = {0, 50000000};
    nanosleep(&pause, NULL);
    MPI_Allreduce(MPI_IN_PLACE, &step, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

void crowd_leave(void) {
    MPI_Finalize();
}
