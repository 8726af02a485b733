/* Ranks that are alike, or a master with its workers, with the noise that real programs have.
 *
 *   farm master|ring STEPS
 *
 * Each rank's amount of work is random, by up to 15% in a step, and it polls for its messages. */

#include <stepprof/stepprof.h>

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include <mpi.h>

enum { kMostCells = 256 };

static int rank;
static int ranks;
static double cells[kMostCells];

/* Returns how many cells it has worked on. */
static int work(unsigned* seed) {
    const int count = 170 + rand_r(seed) % 61;
    for (int i = 0; i < count; ++i) {
        STEPPROF_SCOPE("cell");
        cells[i] += 1;
    }
    STEPPROF_VALUE("work", count);
    return count;
}

static void receive(int source) {
    MPI_Status status;
    for (int found = 0; !found; sched_yield()) {
        MPI_Iprobe(source, 0, MPI_COMM_WORLD, &found, &status);
    }
    double incoming[kMostCells];
    MPI_Recv(incoming, kMostCells, MPI_DOUBLE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, &status);
}

static void farm_step(unsigned* seed) {
    if (rank != 0) {
        receive(0);
        MPI_Send(cells, work(seed), MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        return;
    }
    for (int worker = 1; worker < ranks; ++worker) {
        MPI_Send(cells, 1, MPI_DOUBLE, worker, 0, MPI_COMM_WORLD);
    }
    for (int worker = 1; worker < ranks; ++worker) {
        receive(MPI_ANY_SOURCE);
    }
}

static void ring_step(unsigned* seed) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    MPI_Isend(cells, work(seed), MPI_DOUBLE, (rank + 1) % ranks, 0, MPI_COMM_WORLD, &request);
    receive((rank + ranks - 1) % ranks);
    MPI_Wait(&request, &status);
}

int main(int count, char** words) {
    if (count != 3) {
        return 2;
    }
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    unsigned seed = 2654435761U * (unsigned)(rank + 1);
    for (long step = 1; step <= strtol(words[2], NULL, 10); ++step) {
        (strcmp(words[1], "master") == 0 ? farm_step : ring_step)(&seed);
        stepprof_dump("solve", step);
    }
    MPI_Finalize();
    return 0;
}
