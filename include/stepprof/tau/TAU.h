/* TAU's instrumentation macros, recorded by stepprof. Link libstepprof-tau.
 *
 * For C99 and C++11. With -DSTEPPROF_DISABLE the macros record nothing and need no library.
 *
 * Programs rely on the form that each macro has in TAU. One that brings its own semicolon there
 * does so here, and one that is an expression there, and so may come before an `else`, is one here.
 */
#ifndef STEPPROF_TAU_H
#define STEPPROF_TAU_H

#include "stepprof_tau_calls.h"

/* Programs also rely on what TAU's headers bring with them, the namespace included. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C++" {
#include <list>
#include <map>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>
}
using namespace std;
#endif

enum TauFork_t { TAU_EXCLUDE_PARENT_DATA, TAU_INCLUDE_PARENT_DATA };

#define TAU_MAX_COUNTERS 25

/* The macros' own machinery. */

#ifdef STEPPROF_DISABLE
#define STEPPROF_TAU_ON_ 0
#else
#define STEPPROF_TAU_ON_ 1
#ifndef TAU_ENABLED
#define TAU_ENABLED
#endif
#endif

#define STEPPROF_TAU_INLINE_                                                                       \
    __inline__ __attribute__((always_inline, unused, no_instrument_function))

#ifdef __cplusplus
extern "C++" {
STEPPROF_TAU_INLINE_ const char* stepprof_tau_text_(const char* text) {
    return text;
}
STEPPROF_TAU_INLINE_ const char* stepprof_tau_text_(const std::string& text) {
    return text.c_str();
}
}
#define STEPPROF_TAU_TEXT_(text) stepprof_tau_text_(text)
#define STEPPROF_TAU_AS_(type, value) static_cast<type>(value)
#define STEPPROF_TAU_NULL_ nullptr
#else
#define STEPPROF_TAU_TEXT_(text) (text)
#define STEPPROF_TAU_AS_(type, value) ((type)(value))
#define STEPPROF_TAU_NULL_ ((void*)0)
#endif

#define STEPPROF_TAU_DO_(call) (STEPPROF_TAU_ON_ ? (void)(call) : (void)0)
#define STEPPROF_TAU_GET_(call, otherwise) (STEPPROF_TAU_ON_ ? (call) : (otherwise))
#define STEPPROF_TAU_HANDLE_(call) STEPPROF_TAU_GET_(call, STEPPROF_TAU_NULL_)
#define STEPPROF_TAU_AFTER_(unneeded, statement)                                                   \
    {                                                                                              \
        STEPPROF_TAU_DO_(unneeded);                                                                \
        statement                                                                                  \
    }
#define STEPPROF_TAU_LACKS_(macro) STEPPROF_TAU_DO_(stepprof_tau_lacks(macro))

#define STEPPROF_TAU_PASTE_(a, b) a##b
#define STEPPROF_TAU_JOIN_(a, b) STEPPROF_TAU_PASTE_(a, b)
#define STEPPROF_TAU_NEW_NAME_ STEPPROF_TAU_JOIN_(stepprof_tau_local_, __COUNTER__)

/* Threads that race to fill a handle all store the same. */
#define STEPPROF_TAU_READ_(handle) __atomic_load_n(&(handle), __ATOMIC_ACQUIRE)
#define STEPPROF_TAU_FILL_(handle, call)                                                           \
    (__builtin_expect(!STEPPROF_TAU_READ_(handle), 0)                                              \
         ? __atomic_store_n(&(handle), STEPPROF_TAU_HANDLE_(call), __ATOMIC_RELEASE)               \
         : (void)0)

#define STEPPROF_TAU_DESCRIBE_(name, type, group)                                                  \
    STEPPROF_TAU_TEXT_(name), STEPPROF_TAU_TEXT_(type), STEPPROF_TAU_AS_(TauGroup_t, group),       \
        __FILE__, __LINE__
#define STEPPROF_TAU_TIMER_(name, type, group)                                                     \
    stepprof_tau_timer(STEPPROF_TAU_DESCRIBE_(name, type, group))
#define STEPPROF_TAU_NUMBERED_(timer, count, spaced, name, type, group)                            \
    static long count;                                                                             \
    void* timer = STEPPROF_TAU_HANDLE_(                                                            \
        stepprof_tau_numbered_timer(&count, spaced, STEPPROF_TAU_DESCRIBE_(name, type, group)));

static STEPPROF_TAU_INLINE_ void stepprof_tau_leave_(void* const* timer) {
    STEPPROF_TAU_DO_(stepprof_tau_leave(*timer));
}

#define STEPPROF_TAU_GUARD_(timer)                                                                 \
    __attribute__((cleanup(stepprof_tau_leave_), unused)) void* const STEPPROF_TAU_NEW_NAME_ =     \
        STEPPROF_TAU_HANDLE_(stepprof_tau_start(STEPPROF_TAU_READ_(timer)));
#define STEPPROF_TAU_BLOCK_(timer, name, type, group)                                              \
    TAU_PROFILE_TIMER(timer, name, type, group) STEPPROF_TAU_GUARD_(timer)
#define STEPPROF_TAU_NUMBERED_BLOCK_(timer, name, type, group)                                     \
    STEPPROF_TAU_NUMBERED_(timer, STEPPROF_TAU_NEW_NAME_, 1, name, type, group)                    \
    STEPPROF_TAU_GUARD_(timer)

/* Timers of a block */

#define TAU_PROFILE(name, type, group)                                                             \
    STEPPROF_TAU_BLOCK_(STEPPROF_TAU_NEW_NAME_, name, type, group)
#define TAU_DYNAMIC_PROFILE(name, type, group)                                                     \
    STEPPROF_TAU_NUMBERED_BLOCK_(STEPPROF_TAU_NEW_NAME_, name, type, group)

/* Timers by name */

#define TAU_START(name) STEPPROF_TAU_DO_(Tau_start(STEPPROF_TAU_TEXT_(name)))
#define TAU_STOP(name) STEPPROF_TAU_DO_(Tau_stop(STEPPROF_TAU_TEXT_(name)))
#define TAU_STATIC_TIMER_START TAU_START
#define TAU_STATIC_TIMER_STOP TAU_STOP
#define TAU_DYNAMIC_TIMER_START(name)                                                              \
    STEPPROF_TAU_DO_(stepprof_tau_start_iteration(STEPPROF_TAU_TEXT_(name)));
#define TAU_DYNAMIC_TIMER_STOP(name) TAU_STOP(name);

/* Timers in variables */

#define TAU_PROFILE_DECLARE_TIMER(timer) static void* timer;
#define TAU_PROFILE_CREATE_TIMER(timer, name, type, group)                                         \
    STEPPROF_TAU_FILL_(timer, STEPPROF_TAU_TIMER_(name, type, group));
#define TAU_PROFILE_TIMER(timer, name, type, group)                                                \
    TAU_PROFILE_DECLARE_TIMER(timer) TAU_PROFILE_CREATE_TIMER(timer, name, type, group)
#define TAU_PROFILER_CREATE(timer, name, type, group)                                              \
    timer = STEPPROF_TAU_HANDLE_(STEPPROF_TAU_TIMER_(name, type, group));
#define TAU_PROFILE_TIMER_DYNAMIC(timer, name, type, group)                                        \
    void* timer;                                                                                   \
    TAU_PROFILER_CREATE(timer, name, type, group)
#define TAU_PROFILE_CREATE_DYNAMIC_AUTO(timer, name, type, group)                                  \
    STEPPROF_TAU_NUMBERED_(timer, STEPPROF_TAU_NEW_NAME_, 0, name, type, group)

#define TAU_PROFILE_START(timer) TAU_PROFILER_START(STEPPROF_TAU_READ_(timer))
#define TAU_PROFILE_STOP(timer) TAU_PROFILER_STOP(STEPPROF_TAU_READ_(timer))
#define TAU_PROFILER_START(timer) STEPPROF_TAU_DO_(stepprof_tau_start(timer));
#define TAU_PROFILER_STOP(timer) STEPPROF_TAU_DO_(stepprof_tau_stop(timer));

#define TAU_PROFILE_TIMER_SET_NAME(timer, name)                                                    \
    STEPPROF_TAU_DO_(                                                                              \
        stepprof_tau_rename_timer(timer, STEPPROF_TAU_TEXT_(name), STEPPROF_TAU_NULL_));
#define TAU_PROFILE_TIMER_SET_TYPE(timer, type)                                                    \
    STEPPROF_TAU_DO_(                                                                              \
        stepprof_tau_rename_timer(timer, STEPPROF_TAU_NULL_, STEPPROF_TAU_TEXT_(type)));
#define TAU_PROFILE_TIMER_SET_GROUP(timer, group)                                                  \
    STEPPROF_TAU_DO_(stepprof_tau_regroup_timer(timer, group));

#define TAU_PROFILER_GET_CALLS(timer, calls)                                                       \
    STEPPROF_TAU_DO_(stepprof_tau_query(timer, calls, STEPPROF_TAU_NULL_, STEPPROF_TAU_NULL_))
#define TAU_PROFILER_GET_INCLUSIVE_VALUES(timer, times)                                            \
    STEPPROF_TAU_DO_(                                                                              \
        stepprof_tau_query(timer, STEPPROF_TAU_NULL_, (double*)(times), STEPPROF_TAU_NULL_));
#define TAU_PROFILER_GET_EXCLUSIVE_VALUES(timer, times)                                            \
    STEPPROF_TAU_DO_(                                                                              \
        stepprof_tau_query(timer, STEPPROF_TAU_NULL_, STEPPROF_TAU_NULL_, (double*)(times)));
#define TAU_PROFILER_GET_COUNTER_INFO(names, count)                                                \
    STEPPROF_TAU_DO_(stepprof_tau_query_metrics((const char***)(names), count));

/* Timers that several files share */

#define STEPPROF_TAU_GLOBAL_(function, name, type, group)                                          \
    void* function(void);                                                                          \
    void* function(void) {                                                                         \
        TAU_PROFILE_TIMER(stepprof_tau_global_, name, type, group)                                 \
        return STEPPROF_TAU_READ_(stepprof_tau_global_);                                           \
    }
#define TAU_GLOBAL_TIMER(timer, name, type, group)                                                 \
    STEPPROF_TAU_GLOBAL_(TauGlobal##timer, name, type, group)
#define TAU_GLOBAL_TIMER_EXTERNAL(timer) extern void* TauGlobal##timer(void);
#define TAU_GLOBAL_TIMER_START(timer) TAU_PROFILER_START(TauGlobal##timer())
#define TAU_GLOBAL_TIMER_STOP() STEPPROF_TAU_DO_(stepprof_tau_stop_innermost());

/* Phases. A call tree keeps apart what runs inside each, so they are timers like the others. A
 * phase and a timer may have variables of the same name. */

#define TAU_PHASE TAU_PROFILE
#define TAU_DYNAMIC_PHASE TAU_DYNAMIC_PROFILE
#define TAU_STATIC_PHASE_START TAU_START
#define TAU_STATIC_PHASE_STOP TAU_STOP
#define TAU_DYNAMIC_PHASE_START TAU_DYNAMIC_TIMER_START
#define TAU_DYNAMIC_PHASE_STOP TAU_DYNAMIC_TIMER_STOP
#define TAU_PHASE_CREATE_STATIC(phase, name, type, group)                                          \
    TAU_PROFILE_TIMER(phase##_tau_phase, name, type, group)
#define TAU_PHASE_CREATE_DYNAMIC(phase, name, type, group)                                         \
    TAU_PROFILE_TIMER_DYNAMIC(phase##_tau_phase, name, type, group)
#define TAU_PHASE_CREATE_DYNAMIC_AUTO(phase, name, type, group)                                    \
    TAU_PROFILE_CREATE_DYNAMIC_AUTO(phase##_tau_phase, name, type, group)
#define TAU_PHASE_START(phase) TAU_PROFILE_START(phase##_tau_phase)
#define TAU_PHASE_STOP(phase) TAU_PROFILE_STOP(phase##_tau_phase)
#define TAU_GLOBAL_PHASE(phase, name, type, group)                                                 \
    STEPPROF_TAU_GLOBAL_(TauGlobalPhase##phase, name, type, group)
#define TAU_GLOBAL_PHASE_EXTERNAL(phase) extern void* TauGlobalPhase##phase(void)
#define TAU_GLOBAL_PHASE_START(phase) TAU_PROFILER_START(TauGlobalPhase##phase())
#define TAU_GLOBAL_PHASE_STOP(phase) TAU_PROFILER_STOP(TauGlobalPhase##phase())

/* Enabling and disabling */

#define STEPPROF_TAU_SWITCH_(group, on)                                                            \
    STEPPROF_TAU_DO_(stepprof_tau_enable_group(STEPPROF_TAU_AS_(TauGroup_t, group), on))
#define TAU_ENABLE_INSTRUMENTATION() STEPPROF_TAU_DO_(stepprof_tau_enable(1));
#define TAU_DISABLE_INSTRUMENTATION() STEPPROF_TAU_DO_(stepprof_tau_enable(0));
#define TAU_ENABLE_GROUP(group) STEPPROF_TAU_SWITCH_(group, 1);
#define TAU_DISABLE_GROUP(group) STEPPROF_TAU_SWITCH_(group, 0);
#define TAU_ENABLE_GROUP_NAME(name) STEPPROF_TAU_SWITCH_(TAU_GET_PROFILE_GROUP(name), 1)
#define TAU_DISABLE_GROUP_NAME(name) STEPPROF_TAU_SWITCH_(TAU_GET_PROFILE_GROUP(name), 0)
#define TAU_ENABLE_ALL_GROUPS() STEPPROF_TAU_SWITCH_(~0UL, 1)
#define TAU_DISABLE_ALL_GROUPS() STEPPROF_TAU_SWITCH_(~0UL, 0)
#define TAU_GET_PROFILE_GROUP(name)                                                                \
    STEPPROF_TAU_GET_(stepprof_tau_group(STEPPROF_TAU_TEXT_(name)), TAU_DEFAULT)

/* Events */

#define STEPPROF_TAU_EVENT_(name) stepprof_tau_event(STEPPROF_TAU_TEXT_(name))
#define STEPPROF_TAU_TRIGGER_(event, value, with_context)                                          \
    STEPPROF_TAU_DO_(stepprof_tau_trigger(event, STEPPROF_TAU_AS_(double, value), with_context))
#define TAU_REGISTER_EVENT(event, name)                                                            \
    static void* event;                                                                            \
    STEPPROF_TAU_FILL_(event, STEPPROF_TAU_EVENT_(name));
#define TAU_REGISTER_CONTEXT_EVENT TAU_REGISTER_EVENT
#define TAU_EVENT(event, value) STEPPROF_TAU_TRIGGER_(STEPPROF_TAU_READ_(event), value, 0);
#define TAU_CONTEXT_EVENT(event, value) STEPPROF_TAU_TRIGGER_(STEPPROF_TAU_READ_(event), value, 1);
#define TAU_TRIGGER_EVENT(name, value) STEPPROF_TAU_TRIGGER_(STEPPROF_TAU_EVENT_(name), value, 0)
#define TAU_TRIGGER_CONTEXT_EVENT(name, value)                                                     \
    STEPPROF_TAU_TRIGGER_(STEPPROF_TAU_EVENT_(name), value, 1)
#define TAU_EVENT_SET_NAME(event, name)                                                            \
    STEPPROF_TAU_DO_(stepprof_tau_rename_event(event, STEPPROF_TAU_TEXT_(name)));
#define TAU_ENABLE_CONTEXT_EVENT(event) STEPPROF_TAU_DO_(stepprof_tau_enable_context(event, 1));
#define TAU_DISABLE_CONTEXT_EVENT(event) STEPPROF_TAU_DO_(stepprof_tau_enable_context(event, 0));

/* Metadata */

#define TAU_METADATA(key, value)                                                                   \
    STEPPROF_TAU_DO_(Tau_metadata(STEPPROF_TAU_TEXT_(key), STEPPROF_TAU_TEXT_(value)));
#define TAU_CONTEXT_METADATA(key, value)                                                           \
    STEPPROF_TAU_DO_(                                                                              \
        stepprof_tau_context_metadata(STEPPROF_TAU_TEXT_(key), STEPPROF_TAU_TEXT_(value)));
#define TAU_PHASE_METADATA TAU_CONTEXT_METADATA
#define TAU_METADATA_ITERATION(key, iteration, value)                                              \
    STEPPROF_TAU_DO_(stepprof_tau_iteration_metadata(STEPPROF_TAU_TEXT_(key),                      \
                                                     STEPPROF_TAU_AS_(int64_t, iteration),         \
                                                     STEPPROF_TAU_TEXT_(value)));

/* Dumps. Each ends an interval of all threads. */

#define TAU_DB_DUMP() STEPPROF_TAU_DO_(Tau_dump());
#define TAU_DB_DUMP_INCR TAU_DB_DUMP
#define TAU_DB_MERGED_DUMP TAU_DB_DUMP
#define TAU_DB_DUMP_PREFIX(prefix) STEPPROF_TAU_DO_(stepprof_tau_dump(STEPPROF_TAU_TEXT_(prefix)));
#define TAU_DB_DUMP_PREFIX_TASK(prefix, task) STEPPROF_TAU_AFTER_(task, TAU_DB_DUMP_PREFIX(prefix))
#define TAU_DUMP_FUNC_VALS(names, count)                                                           \
    STEPPROF_TAU_AFTER_(names, STEPPROF_TAU_AFTER_(count, TAU_DB_DUMP()))
#define TAU_DUMP_FUNC_VALS_INCR TAU_DUMP_FUNC_VALS
#define TAU_DB_PURGE() TAU_DB_DUMP_PREFIX("purged")
#define TAU_PROFILE_SNAPSHOT TAU_DB_DUMP_PREFIX
#define TAU_PROFILE_SNAPSHOT_1L(name, step)                                                        \
    STEPPROF_TAU_DO_(                                                                              \
        stepprof_tau_dump_step(STEPPROF_TAU_TEXT_(name), STEPPROF_TAU_AS_(int64_t, step)));

/* The process. stepprof finds threads, forks and ranks by itself. */

#define TAU_INIT(argc, argv) STEPPROF_TAU_AFTER_(argc, STEPPROF_TAU_DO_(argv);)
#define TAU_PROFILE_INIT TAU_INIT
#define TAU_PROFILE_EXIT(message)                                                                  \
    STEPPROF_TAU_AFTER_(message, STEPPROF_TAU_DO_(stepprof_tau_stop_all());)
#define TAU_PROFILE_SET_NODE(node) STEPPROF_TAU_DO_(stepprof_tau_set_node(node));
#define TAU_PROFILE_SET_CONTEXT(context) STEPPROF_TAU_DO_(context);
#define TAU_PROFILE_SET_THREAD(thread) STEPPROF_TAU_DO_(thread);
#define TAU_PROFILE_GET_NODE() STEPPROF_TAU_GET_(stepprof_tau_node(), -1)
#define TAU_PROFILE_GET_CONTEXT() 0
#define TAU_PROFILE_GET_THREAD() STEPPROF_TAU_GET_(stepprof_tau_thread(), -1)
#define TAU_REGISTER_THREAD() (void)0;
#define TAU_REGISTER_FORK(node, kind) STEPPROF_TAU_AFTER_(kind, TAU_PROFILE_SET_NODE(node))

/* It runs even under STEPPROF_DISABLE, since other macros may name what it declares. */
#define TAU_PROFILE_STMT(...) __VA_ARGS__;

#ifdef __cplusplus
#define TAU_TYPE_STRING(variable, text) static std::string variable(text);
#define TAU_CT(object)                                                                             \
    std::string(STEPPROF_TAU_GET_(stepprof_tau_type_name(typeid(object).name()), ""))
#endif

/* These only choose what TAU's own tools show. */

#define TAU_PROFILE_SET_GROUP_NAME(name) STEPPROF_TAU_DO_(name);
#define TAU_PROFILE_TIMER_SET_GROUP_NAME(timer, name) STEPPROF_TAU_DO_(name);
#define TAU_EVENT_DISABLE_MIN(event) STEPPROF_TAU_DO_(event);
#define TAU_EVENT_DISABLE_MAX TAU_EVENT_DISABLE_MIN
#define TAU_EVENT_DISABLE_MEAN TAU_EVENT_DISABLE_MIN
#define TAU_EVENT_DISABLE_STDDEV TAU_EVENT_DISABLE_MIN

/* These ask for what is not recorded or printed, and each says so once. */

#define TAU_REPORT_STATISTICS() STEPPROF_TAU_LACKS_("TAU_REPORT_STATISTICS");
#define TAU_REPORT_THREAD_STATISTICS() STEPPROF_TAU_LACKS_("TAU_REPORT_THREAD_STATISTICS");
#define TAU_DUMP_FUNC_NAMES() STEPPROF_TAU_LACKS_("TAU_DUMP_FUNC_NAMES");
#define TAU_PROFILE_PARAM1L(value, name) STEPPROF_TAU_LACKS_("TAU_PROFILE_PARAM1L");
#define TAU_TRACE_SENDMSG(tag, peer, bytes) STEPPROF_TAU_LACKS_("TAU_TRACE_SENDMSG");
#define TAU_TRACE_RECVMSG(tag, peer, bytes) STEPPROF_TAU_LACKS_("TAU_TRACE_RECVMSG");
#define TAU_TRACK_MEMORY() STEPPROF_TAU_LACKS_("TAU_TRACK_MEMORY")
#define TAU_TRACK_MEMORY_HERE() STEPPROF_TAU_LACKS_("TAU_TRACK_MEMORY_HERE")
#define TAU_TRACK_MEMORY_FOOTPRINT() STEPPROF_TAU_LACKS_("TAU_TRACK_MEMORY_FOOTPRINT")
#define TAU_TRACK_MEMORY_FOOTPRINT_HERE() STEPPROF_TAU_LACKS_("TAU_TRACK_MEMORY_FOOTPRINT_HERE")
#define TAU_TRACK_MEMORY_HEADROOM() STEPPROF_TAU_LACKS_("TAU_TRACK_MEMORY_HEADROOM")
#define TAU_TRACK_MEMORY_HEADROOM_HERE() STEPPROF_TAU_LACKS_("TAU_TRACK_MEMORY_HEADROOM_HERE")
#define TAU_TRACK_POWER() STEPPROF_TAU_LACKS_("TAU_TRACK_POWER")
#define TAU_TRACK_POWER_HERE() STEPPROF_TAU_LACKS_("TAU_TRACK_POWER_HERE")
#define TAU_TRACK_LOAD() STEPPROF_TAU_LACKS_("TAU_TRACK_LOAD")
#define TAU_TRACK_LOAD_HERE() STEPPROF_TAU_LACKS_("TAU_TRACK_LOAD_HERE")

/* These only steer that tracking. */

#define TAU_SET_INTERRUPT_INTERVAL(seconds) STEPPROF_TAU_DO_(seconds)
#define TAU_ENABLE_TRACKING_MEMORY() ((void)0)
#define TAU_DISABLE_TRACKING_MEMORY() ((void)0)
#define TAU_ENABLE_TRACKING_MEMORY_HEADROOM() ((void)0)
#define TAU_DISABLE_TRACKING_MEMORY_HEADROOM() ((void)0)
#define TAU_ENABLE_TRACKING_POWER() ((void)0)
#define TAU_DISABLE_TRACKING_POWER() ((void)0)
#define TAU_ENABLE_TRACKING_LOAD() ((void)0)
#define TAU_DISABLE_TRACKING_LOAD() ((void)0)

#endif /* STEPPROF_TAU_H */
