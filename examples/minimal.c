/* The smallest useful program: one region, and one dump per timestep. */
#include <stepprof/stepprof.h>

#include <stdio.h>

static double advance(double x) {
    STEPPROF_FUNCTION();
    for (int i = 0; i < 1000000; ++i) {
        x = 3.9 * x * (1 - x);
    }
    return x;
}

int main(void) {
    double x = 0.5;
    for (int step = 0; step < 10; ++step) {
        x = advance(x);
        stepprof_dump("solve", step);
    }
    printf("x = %f\n", x);
    return 0;
}
