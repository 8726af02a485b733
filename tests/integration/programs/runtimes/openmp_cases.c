#include "cases.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>

static void work(void) {
    STEPPROF_FUNCTION();
}

/* Not inlined, so that it is one construct wherever it is called from. */
__attribute__((noinline)) static void team_of(int threads) {
#pragma omp parallel num_threads(threads)
    work();
}

static void paths(void) {
    for (int step = 0; step < 500; ++step) {
        STEPPROF_BEGIN("a");
        team_of(3);
        STEPPROF_END("a");
        STEPPROF_BEGIN("b");
        team_of(2);
        STEPPROF_END("b");
        if (step % 25 == 0) {
            stepprof_dump("solve", step);
        }
    }
}

static void serial(void) {
    for (int step = 0; step < 2; ++step) {
        team_of(2);
        usleep(100000);
    }
}

static void nest(int outer, int inner, int rounds) {
    STEPPROF_FUNCTION();
#pragma omp parallel num_threads(outer)
    for (int round = 0; round < rounds; ++round) {
        STEPPROF_SCOPE("inner");
        team_of(inner);
    }
}

static void nested(void) {
    omp_set_max_active_levels(2);
    nest(2, 3, 200);
}

static void serialised(void) {
    omp_set_max_active_levels(1);
    nest(2, 3, 1);
    STEPPROF_SCOPE("alone");
    nest(1, 2, 1);
}

static void* open_team(void* nothing) {
    STEPPROF_FUNCTION();
    team_of(2);
    return nothing;
}

static void threads(void) {
    STEPPROF_SCOPE("main");
    pthread_t others[3];
    for (int i = 0; i < 3; ++i) {
        EXPECT(pthread_create(&others[i], NULL, open_team, NULL) == 0);
    }
    team_of(2);
    for (int i = 0; i < 3; ++i) {
        pthread_join(others[i], NULL);
    }
}

/* The primary thread keeps busy, so the worker runs every task, from the barrier at the end. */
static void tasks(void) {
    static _Atomic int done = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        for (int i = 0; i < 5; ++i) {
#pragma omp task
            {
                work();
                ++done;
            }
        }
        while (done < 5) {
            usleep(500);
        }
#pragma omp taskwait
    }
}

static long fibonacci(int n) {
    long first = 0;
    long second = 1;
    if (n < 2) {
        work();
        return n;
    }
#pragma omp task shared(first) untied
    first = fibonacci(n - 1);
#pragma omp task shared(second) untied
    second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

static void recursion(void) {
#pragma omp parallel num_threads(3)
#pragma omp single nowait
    EXPECT(fibonacci(15) == 610);
}

static void locks(void) {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    for (int i = 0; i < 10; ++i) {
#pragma omp critical
        work();
        omp_set_lock(&lock);
        EXPECT(!omp_test_lock(&lock));
        work();
        omp_unset_lock(&lock);
    }
}

static void league(void) {
#pragma omp teams num_teams(2) thread_limit(1)
    team_of(1);
}

static void leave(void) {
#pragma omp parallel num_threads(2)
    {
        static _Atomic int arrived = 0;
        for (++arrived; arrived < 2 || omp_get_thread_num() > 0;) {
            usleep(500);
        }
        exit(3); /* NOLINT(concurrency-mt-unsafe) */
    }
}

static void forks(void) {
    team_of(2);
    const pid_t child = fork();
    if (child == 0) {
        STEPPROF_BEGIN("child");
        team_of(2);
        STEPPROF_END("child");
        exit(0); /* NOLINT(concurrency-mt-unsafe) */
    }
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    team_of(2);
}

/* Prints how many cores two bound threads may use between them. */
static void binding(void) {
    cpu_set_t all;
    CPU_ZERO(&all);
#pragma omp parallel num_threads(2)
    {
        cpu_set_t own;
        sched_getaffinity(0, sizeof own, &own);
#pragma omp critical
        CPU_OR(&all, &all, &own);
    }
    printf("%d\n", CPU_COUNT(&all));
}

static void output(void) {
    STEPPROF_FUNCTION();
#pragma omp parallel num_threads(3)
    EXPECT(write(STDOUT_FILENO, "x", 1) == 1);
}

int main(int count, char** words) {
    static const struct Case cases[] = {
        {"paths", paths},     {"serial", serial}, {"nested", nested}, {"serialised", serialised},
        {"threads", threads}, {"tasks", tasks},   {"locks", locks},   {"recursion", recursion},
        {"league", league},   {"exit", leave},    {"fork", forks},    {"binding", binding},
        {"output", output},   {NULL, NULL}};
    return run_case(cases, words[count > 0]);
}
