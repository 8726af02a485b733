/* Scenarios about the job as a whole: how its ranks start, dump and end. */
#include "program.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void pass_round(void) {
    STEPPROF_SCOPE("halo");
    double values[2] = {rank, -1};
    const int previous = (rank + ranks - 1) % ranks;
    MPI_Sendrecv(&values[0], 1, MPI_DOUBLE, (rank + 1) % ranks, 0, &values[1], 1, MPI_DOUBLE,
                 previous, 0, WORLD, MPI_STATUS_IGNORE);
    EXPECT(values[1] == previous);
}

void ring(int number) {
    start();
    for (int step = 0; step < number; ++step) {
        pass_round();
        stepprof_dump("solve", step);
    }
}

/* Rank r dumps r times. Odd ranks meet the regions in the other order, and only rank 1 has "extra".
 */
void uneven(int number) {
    start();
    for (int turn = 0; turn < 2; ++turn) {
        stepprof_begin((turn + rank) % 2 == 0 ? "a" : "b");
        if (rank == 1 && turn == 1) {
            STEPPROF_SCOPE("extra");
            usleep(1000U * (unsigned)number);
        }
        stepprof_end((turn + rank) % 2 == 0 ? "a" : "b");
    }
    for (int step = 0; step < rank; ++step) {
        stepprof_dump("solve", step);
    }
}

/* In each step another rank works for 100 ms, while the rest wait. */
void moving_straggler(int number) {
    start();
    for (int step = 0; step < number; ++step) {
        usleep(step % ranks == rank ? 100000 : 0);
        MPI_Barrier(WORLD);
        stepprof_dump("solve", step);
    }
}

void lone_dumper(int number) {
    start();
    for (int step = 0; rank == 0 && step < number; ++step) {
        stepprof_dump("solve", step);
    }
    pause_at("dumped");
}

void around_mpi(int number) {
    STEPPROF_BEGIN("main");
    start();
    for (int call = 0; call < number + rank; ++call) {
        STEPPROF_SCOPE("work");
    }
    MPI_Finalize();
    STEPPROF_END("main");
    STEPPROF_SCOPE("after");
}

/* Rank 1 exits with this status while the others wait. */
void no_finalize(int number) {
    start();
    pass_round();
    PMPI_Barrier(WORLD);
    if (rank == 1) {
        exit(number); /* NOLINT(concurrency-mt-unsafe) */
    }
    pause_at("never");
}

/* Every rank makes the same mistake, and then `number` dumps. */
void mismatched(int number) {
    start();
    STEPPROF_END("never begun");
    for (int step = 0; step < number; ++step) {
        STEPPROF_SCOPE("work");
        stepprof_dump("solve", step);
    }
}

/* Rank 1 aborts, or with a number dies of that signal, while the others wait. */
void fails(int number) {
    start();
    pass_round();
    PMPI_Barrier(WORLD);
    if (rank == 1 && number == 0) {
        MPI_Abort(WORLD, 7);
    } else if (rank == 1) {
        raise(number);
    }
    pause_at("never");
}

void stuck(int number) {
    start();
    pass_round();
    PMPI_Barrier(WORLD);
    if (rank == 0) {
        pause_at("ready");
    }
    MPI_Recv(&number, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

/* Steps until it is told to stop. The ranks are at different steps at any moment, since each only
 * passes its actuator on to the next, which has to have the same. */
void steered(int number) {
    (void)number;
    start();
    for (int step = 1; !stepprof_stop_requested(); ++step) {
        double own = stepprof_actuator("size", 2, 1, 10);
        double before = own;
        EXPECT(step < 12000);
        if (rank > 0) {
            MPI_Recv(&before, 1, MPI_DOUBLE, rank - 1, step, WORLD, MPI_STATUS_IGNORE);
        }
        EXPECT(before == own);
        usleep(10000);
        if (rank + 1 < ranks) {
            MPI_Ssend(&own, 1, MPI_DOUBLE, rank + 1, step, WORLD);
        }
        stepprof_dump("solve", step);
    }
}

/* Ranks 0 and 1 wait for each other, and the rest for them. */
void deadlocked(int number) {
    start();
    STEPPROF_SCOPE("exchange");
    if (rank == 0) {
        MPI_Recv(&number, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Ssend(&number, 1, MPI_INT, 0, 1, WORLD);
    }
    MPI_Barrier(WORLD);
}
