/* The rank is PMI_RANK. Each step ends with a line on the standard output, and a byte from the
 * standard input. */
#include "tests/bench/crowd.h"

#include <stdio.h>
#include <stdlib.h>

int crowd_join(void) {
    const char* rank = getenv("PMI_RANK"); /* NOLINT(concurrency-mt-unsafe): there is one thread */
    return rank != NULL ? (int)strtol(rank, NULL, 10) : 0;
}

void crowd_keep_step(int step) {
    printf("%d\n", step);
    fflush(stdout);
    getchar();
}

void crowd_leave(void) {}
