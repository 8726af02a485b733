/* stepprof: the profile of a whole MPI job, on every rank.
 *
 * For C99 and C++11. Link the MPI wrappers, as with stepprof::mpi. This header needs no mpi.h, but
 * stepprof_reduce does where it is used. With -DSTEPPROF_DISABLE everything here compiles to
 * nothing, and every summary is empty.
 */
#ifndef STEPPROF_STEPPROF_MPI_H
#define STEPPROF_STEPPROF_MPI_H

#include <stepprof/stepprof.h>

#define STEPPROF_ERROR_MPI 6 /* MPI is not running, or that is no intracommunicator */

/* The call paths of some ranks. A null one is empty. */
typedef struct stepprof_summary stepprof_summary;

/* One call path. A rank's time is the inclusive time of its slowest thread, and 0 if it was never
 * on the path. Ranks are numbered as in the communicator, and a tie goes to the lower one. */
typedef struct stepprof_spread {
    const char* name; /* of the innermost region; it lasts as long as the summary */
    int32_t parent;   /* a lower position, or -1 for an outermost region */
    int32_t ranks;    /* that were on the path */
    int32_t fastest_rank;
    int32_t slowest_rank;
    int64_t calls; /* summed over ranks and threads */
    int64_t min_ns;
    int64_t mean_ns;
    int64_t max_ns;
    int64_t own_ns; /* of the calling rank; the one figure that differs between ranks */
    int64_t reserved[4];
} stepprof_spread;

#ifndef STEPPROF_DISABLE

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. Gives every rank of `comm` the figures since the previous call on that communicator.
 * Ranks that are not being recorded have to call it too: they get the result and add nothing to it.
 * The summary is null unless the result is STEPPROF_OK. */
#define stepprof_reduce(comm, summary) stepprof_reduce_fortran(MPI_Comm_c2f(comm), summary)

/* The same for a communicator as Fortran has it, which is an integer under every MPI. */
STEPPROF_API_ int stepprof_reduce_fortran(int comm, stepprof_summary** summary) STEPPROF_NOTHROW_;

/* The rest are local. */

/* The number of ranks whose figures are in it. */
STEPPROF_API_ int stepprof_summary_ranks(const stepprof_summary* summary) STEPPROF_NOTHROW_;

/* Reads a path, as in "step/forces", or the one at a position from 0. If there is none, the result
 * is STEPPROF_ERROR_NOT_FOUND and the figures are zero. */
STEPPROF_API_ int stepprof_summary_find(const stepprof_summary* summary, const char* path,
                                        stepprof_spread* spread) STEPPROF_NOTHROW_;
STEPPROF_API_ int stepprof_summary_at(const stepprof_summary* summary, int position,
                                      stepprof_spread* spread) STEPPROF_NOTHROW_;

/* For every rank to call. The lowest that is being recorded writes the summary into the run
 * directory as one file, and on the others it does nothing. */
STEPPROF_API_ int stepprof_summary_publish(const stepprof_summary* summary, const char* phase,
                                           int64_t step) STEPPROF_NOTHROW_;

STEPPROF_API_ void stepprof_summary_free(stepprof_summary* summary) STEPPROF_NOTHROW_;

#ifdef __cplusplus
}
#endif

#else /* STEPPROF_DISABLE */

static __inline__ __attribute__((always_inline, unused)) int
stepprof_no_summary_(stepprof_summary** summary) {
    if (summary) {
        *summary = 0;
    }
    return STEPPROF_OK;
}

static __inline__ __attribute__((always_inline, unused)) int
stepprof_no_spread_(stepprof_spread* spread) {
    static const stepprof_spread none = {"", -1, 0, 0, 0, 0, 0, 0, 0, 0, {0, 0, 0, 0}};
    if (spread) {
        *spread = none;
    }
    return STEPPROF_ERROR_NOT_FOUND;
}

#define stepprof_reduce(comm, summary) (STEPPROF_SKIP_(comm), stepprof_no_summary_(summary))
#define stepprof_reduce_fortran(comm, summary) stepprof_reduce(comm, summary)
#define stepprof_summary_ranks(summary) (STEPPROF_SKIP_(summary), stepprof_disabled_(0))
#define stepprof_summary_find(summary, path, spread)                                               \
    (STEPPROF_SKIP_(summary), STEPPROF_SKIP_(path), stepprof_no_spread_(spread))
#define stepprof_summary_at(summary, position, spread)                                             \
    stepprof_summary_find(summary, position, spread)
#define stepprof_summary_publish(summary, phase, step)                                             \
    (STEPPROF_SKIP_(summary), stepprof_dump(phase, step))
#define stepprof_summary_free(summary) STEPPROF_SKIP_(summary)

#endif /* STEPPROF_DISABLE */

#endif /* STEPPROF_STEPPROF_MPI_H */
