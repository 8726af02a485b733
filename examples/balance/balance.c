/* Heat spreads along a rod whose left end reacts stiffly, so its cells there take many more
 * substeps. An even split leaves most of the work to the first rank. The actuator "grading" moves
 * the boundaries, and balance.toml turns it:
 *
 *     stepprof run -o rod -- mpirun -np 2 balance 400 &
 *     stepprof policy balance.toml rod
 *
 * Each cell's arithmetic is the same on any rank, so the result does not depend on the split. */
#include <stepprof/stepprof.h>

#include <mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCells = 20000, kMostRanks = 1024 };

static double rod[kCells + 2]; /* With a cold cell beyond each end. */
static double next[kCells + 2];
static int firsts[kMostRanks + 1];
static int counts[kMostRanks];
static int rank;
static int ranks;

/* Every rank gets the whole rod, as far as the others have it. */
static void gather(void) {
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, rod, counts, firsts, MPI_DOUBLE, MPI_COMM_WORLD);
}

/* With a grading above 1 the first ranks get fewer cells. Each gets at least one. */
static void partition(double grading) {
    STEPPROF_FUNCTION();
    gather();
    for (int r = 0; r <= ranks; ++r) {
        firsts[r] = 1 + r + (int)((kCells - ranks) * pow((double)r / ranks, grading));
    }
    for (int r = 0; r < ranks; ++r) {
        counts[r] = firsts[r + 1] - firsts[r];
    }
}

static void exchange(int first, int end) {
    STEPPROF_FUNCTION();
    const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(&rod[first], 1, MPI_DOUBLE, left, 0, &rod[end], 1, MPI_DOUBLE, right, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&rod[end - 1], 1, MPI_DOUBLE, right, 0, &rod[first - 1], 1, MPI_DOUBLE, left, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void react(int first, int end) {
    STEPPROF_FUNCTION();
    long work = 0;
    for (int cell = first; cell < end; ++cell) {
        const int substeps = 4 + (int)(2400 * exp(-5.0 * cell / (double)kCells));
        const double dt = 0.01 / substeps;
        double heat = 0.5 * rod[cell] + 0.25 * (rod[cell - 1] + rod[cell + 1]);
        for (int substep = 0; substep < substeps; ++substep) {
            heat += dt * heat * (1 - heat);
        }
        next[cell] = heat;
        work += substeps;
    }
    for (int cell = first; cell < end; ++cell) {
        rod[cell] = next[cell];
    }
    STEPPROF_VALUE("work", (double)work);
}

int main(int count, char** values) {
    MPI_Init(&count, &values);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long steps = count > 1 ? strtol(values[1], NULL, 10) : 400;
    if (ranks > kMostRanks) {
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int cell = 1; cell <= kCells; ++cell) {
        rod[cell] = 0.01 + 0.01 * sin(0.01 * cell);
    }

    long step = 0;
    for (double grading = 0; step < steps && !stepprof_stop_requested();) {
        const double wanted = stepprof_actuator("grading", 1, 0.25, 4);
        if (wanted != grading) {
            grading = wanted;
            partition(grading);
        }
        exchange(firsts[rank], firsts[rank + 1]);
        react(firsts[rank], firsts[rank + 1]);
        stepprof_dump("solve", ++step);
    }

    gather();
    double total = 0;
    for (int cell = 1; cell <= kCells; ++cell) {
        total += rod[cell];
    }
    if (rank == 0) {
        printf("%ld steps, total heat %.17g\n", step, total);
    }
    return MPI_Finalize();
}
