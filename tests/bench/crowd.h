#ifndef STEPPROF_TESTS_BENCH_CROWD_H
#define STEPPROF_TESTS_BENCH_CROWD_H

/* How the ranks of crowd.c keep together: by MPI, or by the clock alone. */

/* Returns the rank. */
int crowd_join(void);
void crowd_keep_step(int step);
void crowd_leave(void);

#endif
