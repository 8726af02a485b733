#include "vectors.h"

#include <errno.h>
#include <stdio.h>

int main(void) {
    const int at_start = errno;
    const double a[] = {1, 2, 3};
    printf("%g %d\n", dot_product_with_itself(a) + dot_product(a, a), at_start);
    return 0;
}
