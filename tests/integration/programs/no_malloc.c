/* Dumps as a signal handler might that has interrupted malloc(), and so must not call it again. It
 * pauses until there is a file "ready", and ends with status 70 if anything then allocates. */
#include <stepprof/stepprof.h>

#include <stdio.h>
#include <unistd.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming) */
void* __libc_malloc(size_t size);

static int forbidden = 0;

__attribute__((visibility("default"))) void* malloc(size_t size) {
    if (forbidden) {
        _exit(70);
    }
    return __libc_malloc(size);
}

int main(void) {
    STEPPROF_FUNCTION();
    stepprof_dump("solve", 0);
    stepprof_flush();
    puts("ready");
    fflush(stdout);
    while (access("ready", F_OK) != 0) {
        usleep(2000);
    }
    forbidden = 1;
    STEPPROF_BEGIN("handler");
    STEPPROF_END("handler");
    stepprof_dump("solve", 1);
    const int result = stepprof_flush();
    forbidden = 0;
    return result;
}
