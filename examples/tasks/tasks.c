/* A job that balances itself on the other ranks' profiles. The ranks share a row of tasks, of which
 * the later ones cost more. Each rank has a stretch of it, and after every step the slowest hands
 * tasks to the fastest.
 *
 *     mpirun -np 2 tasks 20
 *
 * The run has one summary file for each step, whatever the number of ranks. */
#include <stepprof/stepprof_mpi.h>

#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { kTasks = 3000, kMostRanks = 1024 };

static int counts[kMostRanks]; /* Of each rank's tasks. All ranks keep the same list. */

static unsigned work(int first, int end) {
    STEPPROF_FUNCTION();
    unsigned sum = 0;
    for (int task = first; task < end; ++task) {
        unsigned state = (unsigned)task + 1;
        for (int round = 0; round < 8 * task; ++round) {
            state = (state ^ state >> 7U) * 747796405U;
        }
        sum += state;
    }
    return sum;
}

/* Every rank has the same summary, so all make the same change and need not tell each other. */
static void balance(const stepprof_spread* spread) {
    const double excess = (double)(spread->max_ns - spread->min_ns) / (double)spread->max_ns;
    const int moved = (int)(counts[spread->slowest_rank] * excess / 4);
    counts[spread->slowest_rank] -= moved;
    counts[spread->fastest_rank] += moved;
}

int main(int count, char** values) {
    int rank = 0;
    int ranks = 1;
    MPI_Init(&count, &values);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long steps = count > 1 ? strtol(values[1], NULL, 10) : 20;
    if (ranks > kMostRanks) {
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int r = 0; r < ranks; ++r) {
        counts[r] = kTasks / ranks + (r < kTasks % ranks);
    }

    unsigned sum = 0;
    for (long step = 1; step <= steps; ++step) {
        int first = 0;
        for (int r = 0; r < rank; ++r) {
            first += counts[r];
        }
        sum += work(first, first + counts[rank]);

        stepprof_summary* summary = NULL;
        stepprof_spread spread;
        if (stepprof_reduce(MPI_COMM_WORLD, &summary) != STEPPROF_OK) {
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        if (stepprof_summary_find(summary, "work", &spread) == STEPPROF_OK) {
            if (rank == 0) {
                printf(
                    "step %ld: rank %d is slowest, with %d tasks in %.1f ms; the mean is %.1f ms\n",
                    step, spread.slowest_rank, counts[spread.slowest_rank],
                    1e-6 * (double)spread.max_ns, 1e-6 * (double)spread.mean_ns);
            }
            balance(&spread);
        }
        stepprof_summary_publish(summary, "solve", step);
        stepprof_summary_free(summary);
    }

    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("checksum %u\n", sum);
    }
    return MPI_Finalize();
}
