/* Each name is a part of the next, which GCC's own lists cannot tell apart. */
#include "vectors.h"

static double dot(double a, double b) {
    return a * b;
}

double dot_product(const double* a, const double* b) {
    return dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]);
}

double dot_product_with_itself(const double* a) {
    return dot_product(a, a);
}
