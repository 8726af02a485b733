/* Preloaded, it makes a process three times slower, in CPU time as on the wall, as a throttled
 * processor would: a frequent signal burns twice the CPU time that has passed since the last one.
 * It begins after the dump before step SLOW_FROM_STEP, or at once if that is 0. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const int64_t factor = 3;
static const struct itimerspec pause_between = {.it_value = {.tv_nsec = 200000}};

static int64_t first_slow_step = -1;
static int64_t paid_until;
static timer_t alarm_clock;

static int64_t cpu_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void burn(int signal_number) {
    (void)signal_number;
    const int64_t until = paid_until + factor * (cpu_time() - paid_until);
    while (paid_until < until) {
        paid_until = cpu_time();
    }
    timer_settime(alarm_clock, 0, &pause_between, NULL);
}

static void slow_down(void) {
    const struct sigaction action = {.sa_handler = burn, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - 1};
    event._sigev_un._tid = gettid();
    if (sigaction(event.sigev_signo, &action, NULL) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &alarm_clock) != 0) {
        abort();
    }
    paid_until = cpu_time();
    timer_settime(alarm_clock, 0, &pause_between, NULL);
}

__attribute__((constructor)) static void read_setting(void) {
    const char* step = getenv("SLOW_FROM_STEP"); /* NOLINT(concurrency-mt-unsafe) */
    first_slow_step = step != NULL ? strtol(step, NULL, 10) : -1;
    if (first_slow_step == 0) {
        slow_down();
    }
}

int stepprof_dump(const char* phase, int64_t step) {
    int (*dump)(const char*, int64_t) = NULL;
    *(void**)&dump = dlsym(RTLD_NEXT, "stepprof_dump");
    const int status = dump(phase, step);
    if (first_slow_step > 0 && step == first_slow_step - 1) {
        slow_down();
    }
    return status;
}
