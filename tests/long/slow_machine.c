/* Preloaded, it makes a process three times slower outside MPI, in CPU time as on the wall, as a
 * throttled processor would. Before each broadcast, dump and reading of its CPU time, the process
 * burns twice the CPU time that it has used since the last. It begins after the dump before step
 * SLOW_FROM_STEP, or at once if that is 0. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#include <mpi.h>

static const int64_t factor = 3;

static int (*real_clock)(clockid_t, struct timespec*);
static int (*real_dump)(const char*, int64_t);
static int (*real_broadcast)(void*, int, MPI_Datatype, int, MPI_Comm);
static int64_t first_slow_step = -1;
static _Thread_local int64_t paid_until = -1; /* Negative while it runs at full speed. */

static int64_t cpu_time(void) {
    struct timespec now;
    real_clock(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void burn(void) {
    const int64_t until = paid_until < 0 ? -1 : paid_until + factor * (cpu_time() - paid_until);
    while (paid_until < until) {
        paid_until = cpu_time();
    }
}

__attribute__((constructor)) static void set_up(void) {
    *(void**)&real_clock = dlsym(RTLD_NEXT, "clock_gettime");
    *(void**)&real_dump = dlsym(RTLD_NEXT, "stepprof_dump");
    *(void**)&real_broadcast = dlsym(RTLD_NEXT, "MPI_Bcast");
    const char* step = getenv("SLOW_FROM_STEP"); /* NOLINT(concurrency-mt-unsafe) */
    first_slow_step = step != NULL ? strtol(step, NULL, 10) : -1;
    paid_until = first_slow_step == 0 ? cpu_time() : -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec* time) {
    if (real_clock == NULL) { /* Another library's constructor has come first. */
        set_up();
    }
    if (clock == CLOCK_THREAD_CPUTIME_ID) {
        burn();
    }
    return real_clock(clock, time);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm team) {
    burn();
    const int status = real_broadcast(buffer, count, type, root, team);
    paid_until = paid_until < 0 ? -1 : cpu_time();
    return status;
}

/* NOLINTNEXTLINE(misc-use-internal-linkage) */
int stepprof_dump(const char* phase, int64_t step) {
    burn();
    const int status = real_dump(phase, step);
    if (paid_until >= 0 || step == first_slow_step - 1) {
        paid_until = cpu_time();
    }
    return status;
}
