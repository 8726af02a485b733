/* Uses the whole API. It is built as C99 and as C++, each with and without STEPPROF_DISABLE, and
 * prints how many of the macros' arguments were evaluated. */
#include <stepprof/stepprof.h>

#include <stdio.h>

static int evaluated = 0;

static const char* counted(const char* text) {
    ++evaluated;
    return text;
}

static int leaves_early(int step) {
    STEPPROF_FUNCTION();
    {
        STEPPROF_SCOPE("block");
        if (step == 0) {
            return 0;
        }
    }
    STEPPROF_BEGIN("io");
    STEPPROF_END("io");
    return 1;
}

int main(void) {
    stepprof_figures figures;
    int failures = 0;
    stepprof_metadata(counted("mesh"), "256x256");
    for (int step = 0; step < 3; ++step) {
        stepprof_begin(counted("step"));
        STEPPROF_VALUE("residual", ++evaluated);
        stepprof_value("other", 1);
        leaves_early(step);
        stepprof_end("step");
        failures += stepprof_dump("solve", step);
    }
    stepprof_dump("unchecked", 3);
    failures += stepprof_stop_requested() + (stepprof_actuator("size", 2, 1, 3) != 2);
    stepprof_flush();
    failures += stepprof_flush() + stepprof_query("step", &figures);
    printf("%d evaluated, %d calls\n", evaluated, (int)figures.calls);
    return failures;
}
