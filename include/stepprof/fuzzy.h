/* stepprof's fuzzy rule bases, for an application that steers itself.
 *
 * For C99 and C++11. The library needs no other part of stepprof, and ignores the locale. Every
 * function keeps errno and never throws. A handle serves one thread at a time, and handles share
 * nothing.
 */
#ifndef STEPPROF_FUZZY_H
#define STEPPROF_FUZZY_H

/* Results. After any but the first, stepprof_fuzzy_message says more. */
#define STEPPROF_FUZZY_OK 0
#define STEPPROF_FUZZY_NO_VALUE 1       /* none of the output's rules fires */
#define STEPPROF_FUZZY_ERROR_RULES 2    /* the rule base cannot be read, or has a mistake */
#define STEPPROF_FUZZY_ERROR_ARGUMENT 3 /* a null pointer, a wrong name, or NaN */
#define STEPPROF_FUZZY_ERROR_UNSET 4    /* an input has no value yet */
#define STEPPROF_FUZZY_ERROR_MEMORY 5

#define STEPPROF_FUZZY_API_ __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#define STEPPROF_FUZZY_NOTHROW_ noexcept
#else
#define STEPPROF_FUZZY_NOTHROW_ __attribute__((nothrow))
#endif

/* A rule base, with the values of its inputs. */
typedef struct stepprof_fuzzy stepprof_fuzzy;

/* Make a handle from a file, or from the text itself. After a failure *rules is null. */
STEPPROF_FUZZY_API_ int stepprof_fuzzy_read(const char* path,
                                            stepprof_fuzzy** rules) STEPPROF_FUZZY_NOTHROW_;
STEPPROF_FUZZY_API_ int stepprof_fuzzy_parse(const char* text,
                                             stepprof_fuzzy** rules) STEPPROF_FUZZY_NOTHROW_;

/* Null is allowed. */
STEPPROF_FUZZY_API_ void stepprof_fuzzy_free(stepprof_fuzzy* rules) STEPPROF_FUZZY_NOTHROW_;

/* "centroid", which is the default, "height" or "mean-of-maxima". */
STEPPROF_FUZZY_API_ int stepprof_fuzzy_defuzzifier(stepprof_fuzzy* rules,
                                                   const char* name) STEPPROF_FUZZY_NOTHROW_;

/* An input keeps its value until it is set again. A value outside its range is clamped. NaN is
 * refused and leaves the input unset, so that nothing is decided on a stale reading. */
STEPPROF_FUZZY_API_ int stepprof_fuzzy_set(stepprof_fuzzy* rules, const char* input,
                                           double value) STEPPROF_FUZZY_NOTHROW_;

/* Gives an output, evaluating the rules if anything has changed. Unless the result is
 * STEPPROF_FUZZY_OK, *value stays as it was. */
STEPPROF_FUZZY_API_ int stepprof_fuzzy_get(stepprof_fuzzy* rules, const char* output,
                                           double* value) STEPPROF_FUZZY_NOTHROW_;

/* One line on the calling thread's latest result other than STEPPROF_FUZZY_OK. The next such
 * result overwrites it. It is never null. */
STEPPROF_FUZZY_API_ const char* stepprof_fuzzy_message(void) STEPPROF_FUZZY_NOTHROW_;

#ifdef __cplusplus
}
#endif

#endif /* STEPPROF_FUZZY_H */
