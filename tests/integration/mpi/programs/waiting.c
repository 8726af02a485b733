/* `waiting SCENARIO` is an MPI program of four ranks whose waits are planted with sleeps. */
#include <stepprof/stepprof.h>

#include <mpi.h>

#include <string.h>
#include <unistd.h>

enum { kRanks = 4, kLaps = 5, kMillisecond = 1000 };

static void ring(int rank) {
    for (int lap = 1; lap <= kLaps; ++lap) {
        STEPPROF_BEGIN("lap");
        int token = 0;
        MPI_Request request;
        MPI_Irecv(&token, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
        MPI_Send(&lap, 1, MPI_INT, (rank + 1) % kRanks, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Allreduce(MPI_IN_PLACE, &token, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        STEPPROF_END("lap");
        stepprof_dump("ring", lap);
    }
}

static void late_sender(int rank) {
    int token = 0;
    if (rank == 2) {
        STEPPROF_SCOPE("slow");
        /* The sleep starts once the receiver is all but in its call, however busy the machine. */
        MPI_Recv(&token, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        usleep(100 * kMillisecond);
        MPI_Send(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Sendrecv_replace(&token, 1, MPI_INT, 2, 1, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void serial_then_parallel(int rank) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        STEPPROF_SCOPE("serial");
        usleep(1000 * kMillisecond);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    STEPPROF_SCOPE("parallel");
    usleep(1000 * kMillisecond);
}

int main(int count, char** values) {
    int rank = 0;
    MPI_Init(&count, &values);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (count > 1 && strcmp(values[1], "ring") == 0) {
        ring(rank);
    } else if (count > 1 && strcmp(values[1], "late") == 0) {
        late_sender(rank);
    } else {
        serial_then_parallel(rank);
    }
    return MPI_Finalize();
}
