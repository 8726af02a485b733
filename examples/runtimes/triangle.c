/* Power iteration on a triangular matrix. Equal numbers of rows are unequal work, which shows as
 * time at a barrier:
 *
 *     stepprof run --openmp -o run -- triangle && stepprof report run --by thread */
#include <stdio.h>

enum { kRows = 2000, kSteps = 10 };

static double x[kRows];
static double y[kRows];

int main(void) {
    x[0] = 1;
    for (int step = 0; step < kSteps; ++step) {
#pragma omp parallel
        {
#pragma omp for schedule(static) nowait
            for (int row = 0; row < kRows; ++row) {
                double sum = 0;
                for (int column = 0; column <= row; ++column) {
                    sum += x[column] / (1 + row + column);
                }
                y[row] = sum;
            }
#pragma omp barrier
#pragma omp for schedule(static) nowait
            for (int row = 0; row < kRows; ++row) {
                x[row] = y[row] / y[0];
            }
        }
    }
    printf("x[1] = %.4f\n", x[1]);
    return 0;
}
