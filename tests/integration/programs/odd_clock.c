/* A program whose CLOCK_MONOTONIC leaps on by more than 2^32 ns in one region, and steps back by a
 * second in another, as it may between cores. */
#include <stepprof/stepprof.h>

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static time_t lead = 0;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec* time) {
    const int result = (int)syscall(SYS_clock_gettime, clock, time);
    time->tv_sec += clock == CLOCK_MONOTONIC ? lead : 0;
    return result;
}

int main(void) {
    STEPPROF_FUNCTION();
    STEPPROF_BEGIN("long");
    lead += 5;
    STEPPROF_END("long");
    stepprof_dump("ahead", 0);
    STEPPROF_BEGIN("backwards");
    lead -= 1;
    stepprof_dump("behind", 1);
    STEPPROF_END("backwards");
    return 0;
}
