/* stepprof: timers, counters and per-timestep snapshots for parallel simulations.
 *
 * For C99 and C++11. There is nothing to initialise or finalise: recording starts with the first
 * call and a last snapshot is taken when the process ends. Every function may be called from any
 * thread, keeps errno, and never throws. With -DSTEPPROF_DISABLE everything here compiles to
 * nothing.
 */
#ifndef STEPPROF_STEPPROF_H
#define STEPPROF_STEPPROF_H

#include <stdint.h>

/* Results of stepprof_dump, stepprof_flush and stepprof_query. */
#define STEPPROF_OK 0
#define STEPPROF_ERROR_UNAVAILABLE 1 /* recording did not start, or has had to stop */
#define STEPPROF_ERROR_TIMEOUT 2     /* the collector has fallen behind */
#define STEPPROF_ERROR_WRITE 3       /* the run directory cannot be written; the data is kept */
#define STEPPROF_ERROR_BUSY 4        /* called from a signal handler that interrupted stepprof */
#define STEPPROF_ERROR_NOT_FOUND 5   /* this thread has not entered that region */

/* What the calling thread has spent in one region since the thread began, over all call paths. */
typedef struct stepprof_figures {
    int64_t calls;
    int64_t inclusive_ns; /* a recursive region counts once */
    int64_t exclusive_ns;
    int64_t reserved[5];
} stepprof_figures;

#ifndef STEPPROF_DISABLE

#if defined(__has_attribute)
#if __has_attribute(noplt)
#define STEPPROF_API_ __attribute__((visibility("default"), noplt))
#endif
#endif
#ifndef STEPPROF_API_
#define STEPPROF_API_ __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#define STEPPROF_NOTHROW_ noexcept
#else
#define STEPPROF_NOTHROW_ __attribute__((nothrow))
#endif

/* Begin and end a region whose name is known only at run time. The name is copied. */
STEPPROF_API_ void stepprof_begin(const char* name) STEPPROF_NOTHROW_;
STEPPROF_API_ void stepprof_end(const char* name) STEPPROF_NOTHROW_;

/* Adds a sample to a user value whose name is known only at run time. */
STEPPROF_API_ void stepprof_value(const char* name, double value) STEPPROF_NOTHROW_;

/* Describes the run. A later value for the same key replaces the earlier one. */
STEPPROF_API_ void stepprof_metadata(const char* key, const char* value) STEPPROF_NOTHROW_;

/* Ends the current interval of all threads and labels it. Does not wait for the file. */
STEPPROF_API_ int stepprof_dump(const char* phase, int64_t step) STEPPROF_NOTHROW_;

/* Waits until the dumps so far are published. */
STEPPROF_API_ int stepprof_flush(void) STEPPROF_NOTHROW_;

/* Reads the calling thread's figures for a region, including a call that is still open.
 * They are zero unless the result is STEPPROF_OK. */
STEPPROF_API_ int stepprof_query(const char* name, stepprof_figures* figures) STEPPROF_NOTHROW_;

/* The value of a parameter that `stepprof ctl` or a policy may set between the two bounds. The
 * first call with a name registers it. The value changes only within stepprof_dump, and on all the
 * ranks for which it is set within the same one. */
STEPPROF_API_ double stepprof_actuator(const char* name, double initial, double least,
                                       double greatest) STEPPROF_NOTHROW_;

/* Whether `stepprof ctl stop` has asked the program to finish. It changes as an actuator does. */
STEPPROF_API_ int stepprof_stop_requested(void) STEPPROF_NOTHROW_;

/* The macros' own machinery. A site remembers what its name resolved to, so that the name is read
 * once. It is used only where the compiler can tell that the name is constant. */
typedef struct stepprof_site {
    const void* name; /* the site itself until it is resolved */
    uint32_t id;
    uint32_t line;
    const char* file;
} stepprof_site;

STEPPROF_API_ uint32_t stepprof_site_begin(stepprof_site* site, const char* name) STEPPROF_NOTHROW_;
STEPPROF_API_ void stepprof_site_end(stepprof_site* site, const char* name) STEPPROF_NOTHROW_;
STEPPROF_API_ void stepprof_site_value(stepprof_site* site, const char* name,
                                       double value) STEPPROF_NOTHROW_;
STEPPROF_API_ uint32_t stepprof_scope_begin(const char* name) STEPPROF_NOTHROW_;
STEPPROF_API_ void stepprof_scope_end(uint32_t id) STEPPROF_NOTHROW_;

#ifdef __cplusplus
}
#endif

static __inline__ __attribute__((always_inline, unused, no_instrument_function)) void
stepprof_scope_exit_(const uint32_t* id) {
    stepprof_scope_end(*id);
}

#define STEPPROF_PASTE_(a, b) a##b
#define STEPPROF_JOIN_(a, b) STEPPROF_PASTE_(a, b)
#define STEPPROF_SITE_(site) static stepprof_site site = {&site, 0, __LINE__, __FILE__}

#define STEPPROF_SCOPE_(name, constant, site)                                                      \
    STEPPROF_SITE_(site);                                                                          \
    __attribute__((cleanup(stepprof_scope_exit_), unused)) const uint32_t STEPPROF_JOIN_(          \
        site, _scope) = (constant) ? stepprof_site_begin(&site, name) : stepprof_scope_begin(name)
#define STEPPROF_NEW_SITE_ STEPPROF_JOIN_(stepprof_site_, __COUNTER__)

#define STEPPROF_CALL_(function, name, ...)                                                        \
    do {                                                                                           \
        STEPPROF_SITE_(stepprof_site_);                                                            \
        __builtin_constant_p(name) ? (void)stepprof_site_##function(&stepprof_site_, __VA_ARGS__)  \
                                   : stepprof_##function(__VA_ARGS__);                             \
    } while (0)

/* Times the enclosing function, or the enclosing block, however it is left. */
#define STEPPROF_FUNCTION() STEPPROF_SCOPE_(__func__, 1, STEPPROF_NEW_SITE_)
#define STEPPROF_SCOPE(name) STEPPROF_SCOPE_(name, __builtin_constant_p(name), STEPPROF_NEW_SITE_)

/* Times the code between the two, which run on the same thread. */
#define STEPPROF_BEGIN(name) STEPPROF_CALL_(begin, name, name)
#define STEPPROF_END(name) STEPPROF_CALL_(end, name, name)

/* Keeps the count, sum, minimum, maximum and last of a number, per interval. */
#define STEPPROF_VALUE(name, number) STEPPROF_CALL_(value, name, name, number)

#else /* STEPPROF_DISABLE */

/* Arguments are named, so that they count as used, but never evaluated. */
#define STEPPROF_SKIP_(argument) ((void)(0 ? ((void)(argument), 0) : 0))

/* A call, unlike a bare 0, may be ignored without a warning. */
static __inline__ __attribute__((always_inline, unused)) int
stepprof_disabled_(stepprof_figures* figures) {
    static const stepprof_figures none = {0, 0, 0, {0, 0, 0, 0, 0}};
    if (figures) {
        *figures = none;
    }
    return STEPPROF_OK;
}

static __inline__ __attribute__((always_inline, unused)) double stepprof_fixed_(double value) {
    return value;
}

#define STEPPROF_FUNCTION() ((void)0)
#define STEPPROF_SCOPE(name) STEPPROF_SKIP_(name)
#define STEPPROF_BEGIN(name) STEPPROF_SKIP_(name)
#define STEPPROF_END(name) STEPPROF_SKIP_(name)
#define STEPPROF_VALUE(name, value) (STEPPROF_SKIP_(name), STEPPROF_SKIP_(value))
#define stepprof_begin(name) STEPPROF_SKIP_(name)
#define stepprof_end(name) STEPPROF_SKIP_(name)
#define stepprof_value(name, value) (STEPPROF_SKIP_(name), STEPPROF_SKIP_(value))
#define stepprof_metadata(key, value) (STEPPROF_SKIP_(key), STEPPROF_SKIP_(value))
#define stepprof_dump(phase, step) (STEPPROF_SKIP_(phase), STEPPROF_SKIP_(step), stepprof_flush())
#define stepprof_flush() stepprof_disabled_(0)
#define stepprof_actuator(name, initial, least, greatest)                                          \
    (STEPPROF_SKIP_(name), STEPPROF_SKIP_(least), STEPPROF_SKIP_(greatest),                        \
     stepprof_fixed_(initial))
#define stepprof_stop_requested() stepprof_disabled_(0)
#define stepprof_query(name, figures) (STEPPROF_SKIP_(name), stepprof_disabled_(figures))

#endif /* STEPPROF_DISABLE */

#endif /* STEPPROF_STEPPROF_H */
