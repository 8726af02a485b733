/* What the macros of <TAU.h> call in libstepprof-tau. Include <TAU.h> instead.
 *
 * Any thread may call any of these. They keep errno and never throw. A null text counts as empty,
 * and a null timer or event is ignored.
 */
#ifndef STEPPROF_TAU_CALLS_H
#define STEPPROF_TAU_CALLS_H

#include "stepprof_tau_groups.h"

#include <stdint.h>

#if defined(__has_attribute)
#if __has_attribute(noplt)
#define STEPPROF_TAU_API_ __attribute__((visibility("default"), noplt))
#endif
#endif
#ifndef STEPPROF_TAU_API_
#define STEPPROF_TAU_API_ __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#define STEPPROF_TAU_NOTHROW_ noexcept
#else
#define STEPPROF_TAU_NOTHROW_ __attribute__((nothrow))
#endif

/* The functions of TAU's that programs tend to call without a macro, and so may declare too. */
STEPPROF_TAU_API_ void Tau_start(const char* name);
STEPPROF_TAU_API_ void Tau_stop(const char* name);
STEPPROF_TAU_API_ void Tau_metadata(const char* key, const char* value);
STEPPROF_TAU_API_ int Tau_dump(void);

/* A name has one timer, which lasts as long as the process. Its first group and place count. */
STEPPROF_TAU_API_ void* stepprof_tau_timer(const char* name, const char* type, TauGroup_t group,
                                           const char* file, uint32_t line) STEPPROF_TAU_NOTHROW_;

/* The timer "name[N] type", or "name [N] type" if `spaced`, where N is `count` after a step. */
STEPPROF_TAU_API_ void* stepprof_tau_numbered_timer(long* count, int spaced, const char* name,
                                                    const char* type, TauGroup_t group,
                                                    const char* file,
                                                    uint32_t line) STEPPROF_TAU_NOTHROW_;

/* For the calls that start from now on. A null name or type stays as it is. */
STEPPROF_TAU_API_ void stepprof_tau_rename_timer(void* timer, const char* name,
                                                 const char* type) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_regroup_timer(void* timer,
                                                  TauGroup_t group) STEPPROF_TAU_NOTHROW_;

/* Returns the timer. */
STEPPROF_TAU_API_ void* stepprof_tau_start(void* timer) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_stop(void* timer) STEPPROF_TAU_NOTHROW_;

/* The same for the end of a block, whose timer may have been stopped already. */
STEPPROF_TAU_API_ void stepprof_tau_leave(void* timer) STEPPROF_TAU_NOTHROW_;

/* Starts "name[N]", where N counts the thread's earlier starts. Tau_stop(name) ends it. */
STEPPROF_TAU_API_ void stepprof_tau_start_iteration(const char* name) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_stop_innermost(void) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_stop_all(void) STEPPROF_TAU_NOTHROW_;

/* Of the calling thread. Any of the three may be null. Times are in microseconds. */
STEPPROF_TAU_API_ void stepprof_tau_query(void* timer, long* calls, double* inclusive,
                                          double* exclusive) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_query_metrics(const char*** names,
                                                  int* count) STEPPROF_TAU_NOTHROW_;

STEPPROF_TAU_API_ void stepprof_tau_enable(int on) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_enable_group(TauGroup_t group, int on) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ TauGroup_t stepprof_tau_group(const char* name) STEPPROF_TAU_NOTHROW_;

STEPPROF_TAU_API_ void* stepprof_tau_event(const char* name) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_rename_event(void* event,
                                                 const char* name) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_enable_context(void* event, int on) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_trigger(void* event, double value,
                                            int with_context) STEPPROF_TAU_NOTHROW_;

STEPPROF_TAU_API_ void stepprof_tau_context_metadata(const char* key,
                                                     const char* value) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ void stepprof_tau_iteration_metadata(const char* key, int64_t iteration,
                                                       const char* value) STEPPROF_TAU_NOTHROW_;

/* The first numbers the dumps of each phase from 0. Both return what stepprof_dump does. */
STEPPROF_TAU_API_ int stepprof_tau_dump(const char* phase) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ int stepprof_tau_dump_step(const char* phase, int64_t step) STEPPROF_TAU_NOTHROW_;

STEPPROF_TAU_API_ void stepprof_tau_set_node(int node) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ int stepprof_tau_node(void) STEPPROF_TAU_NOTHROW_;
STEPPROF_TAU_API_ int stepprof_tau_thread(void) STEPPROF_TAU_NOTHROW_;

/* Warns, once, that a macro has no effect. */
STEPPROF_TAU_API_ void stepprof_tau_lacks(const char* macro) STEPPROF_TAU_NOTHROW_;

/* The readable form of a name from typeid. It lasts as long as the process. */
STEPPROF_TAU_API_ const char* stepprof_tau_type_name(const char* mangled) STEPPROF_TAU_NOTHROW_;

#ifdef __cplusplus
}
#endif

#endif /* STEPPROF_TAU_CALLS_H */
