/* OpenMP teams of three threads, opened from different regions. */
#include <stepprof/stepprof.h>

static void kernel(void) {
#pragma omp parallel for num_threads(3) schedule(static)
    for (int i = 0; i < 30; ++i) {
        STEPPROF_SCOPE("body");
    }
}

int main(void) {
    STEPPROF_FUNCTION();
    for (int step = 0; step < 5; ++step) {
        STEPPROF_BEGIN("forces");
        kernel();
        STEPPROF_END("forces");
        STEPPROF_BEGIN("update");
        kernel();
        kernel();
        STEPPROF_END("update");
        stepprof_dump("solve", step);
    }
    return 0;
}
