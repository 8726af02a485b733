/* Checks stepprof_mpi.h from within a job. Its argument is the rank that is not being recorded, or
 * -1, and it prints the number of those that are. */
#include <stepprof/stepprof_mpi.h>

#include <mpi.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) expect(condition, #condition)

enum { kOwnPaths = 400 }; /* More than one message holds. */

static int rank;
static int ranks;
static int copies;

static void expect(int condition, const char* what) {
    if (!condition) {
        fprintf(stderr, "rank %d expected %s\n", rank, what);
        _exit(70);
    }
}

static int count_copy(MPI_Comm comm, int keyval, void* state, void* in, void* out, int* flag) {
    (void)comm, (void)keyval, (void)state, (void)in, (void)out;
    ++copies;
    *flag = 0;
    return MPI_SUCCESS;
}

static void* help(void* result) {
    STEPPROF_SCOPE("helper");
    return result;
}

static void work(void) {
    STEPPROF_SCOPE("step");
    for (int path = 0; path < kOwnPaths; ++path) {
        char name[40];
        snprintf(name, sizeof name, "rank %d, path %d", rank, path);
        STEPPROF_SCOPE(name);
    }
    usleep(1000 * (unsigned)rank);
    pthread_t helper = 0;
    EXPECT(pthread_create(&helper, NULL, help, NULL) == 0 && pthread_join(helper, NULL) == 0);
}

/* MPI's own reductions of each rank's time are the oracle. */
static void check_spread(const stepprof_summary* summary, const char* path, int recorded) {
    stepprof_spread spread;
    EXPECT(stepprof_summary_find(summary, path, &spread) == STEPPROF_OK);
    struct {
        long time;
        int rank;
    } least = {recorded ? spread.own_ns : INT64_MAX, rank}, most = {spread.own_ns, rank};
    long sum = spread.own_ns;
    PMPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_LONG_INT, MPI_MINLOC, MPI_COMM_WORLD);
    PMPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_LONG_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    PMPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(spread.min_ns == least.time && spread.fastest_rank == least.rank);
    EXPECT(spread.max_ns == most.time && spread.slowest_rank == most.rank && most.time > 0);
    EXPECT(spread.mean_ns == sum / stepprof_summary_ranks(summary));
}

static void check_summary(const stepprof_summary* summary, int recorded) {
    const int count = stepprof_summary_ranks(summary);
    stepprof_spread spread;
    check_spread(summary, "main/step", recorded);
    check_spread(summary, "main/step/rank 1, path 7", recorded);
    stepprof_summary_find(summary, "main/step", &spread);
    EXPECT(spread.calls == count && spread.ranks == count);
    EXPECT(recorded ? spread.own_ns >= 1000000L * rank : spread.own_ns == 0);
    EXPECT(stepprof_summary_find(summary, "helper", &spread) == STEPPROF_OK &&
           spread.calls == count);
    EXPECT(stepprof_summary_find(summary, "step", &spread) == STEPPROF_ERROR_NOT_FOUND);
    int own_paths = 0;
    for (int at = 0; stepprof_summary_at(summary, at, &spread) == STEPPROF_OK; ++at) {
        EXPECT(spread.parent < at);
        own_paths += strncmp(spread.name, "rank ", 5) == 0 && spread.ranks == 1;
    }
    EXPECT(own_paths == count * kOwnPaths);
}

static void check_halves(void) {
    MPI_Comm half = MPI_COMM_NULL;
    stepprof_summary* summary = NULL;
    stepprof_spread spread;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    EXPECT(stepprof_reduce(half, &summary) == STEPPROF_OK);
    stepprof_summary_find(summary, "main/step", &spread);
    EXPECT(spread.calls == 2L * stepprof_summary_ranks(summary) && spread.ranks <= (ranks + 1) / 2);
    stepprof_summary_free(summary);
    MPI_Comm_free(&half);
    EXPECT(stepprof_reduce(half, &summary) == STEPPROF_ERROR_MPI && summary == NULL);
}

int main(int count, char** values) {
    MPI_Init(&count, &values);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    STEPPROF_SCOPE("main");
    int keyval = 0;
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, NULL);
    /* This would take any message of ours that went over the application's communicator. */
    int received = -1;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);

    int recorded = 0;
    for (int step = 1; step <= 2; ++step) {
        work();
        stepprof_summary* summary = NULL;
        EXPECT(stepprof_reduce(MPI_COMM_WORLD, &summary) == STEPPROF_OK);
        recorded = stepprof_summary_ranks(summary);
        if (recorded > 0) {
            check_summary(summary, rank != strtol(values[1], NULL, 10));
        }
        EXPECT(stepprof_summary_publish(summary, "so\"lve", step) == STEPPROF_OK);
        stepprof_summary_free(summary);
    }
    EXPECT(copies == 0);
    check_halves();

    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 5, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(received == (rank + ranks - 1) % ranks);
    if (rank == 0) {
        printf("%d\n", recorded);
    }
    return MPI_Finalize();
}
