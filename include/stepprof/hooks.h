/* What the code that `stepprof cc` adds to an object file calls. Programs have no use for it. */
#ifndef STEPPROF_HOOKS_H
#define STEPPROF_HOOKS_H

#include <stepprof/stepprof.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A module asks for a tag once each time that it is loaded. Its bits lie above those of an address,
 * and tell the module's functions from those of an unloaded one that had the same addresses. */
STEPPROF_API_ uintptr_t stepprof_hook_tag(void) STEPPROF_NOTHROW_;

/* `function` is the function's address, or-ed with its module's tag. */
STEPPROF_API_ void stepprof_hook_enter(uintptr_t function) STEPPROF_NOTHROW_;
STEPPROF_API_ void stepprof_hook_exit(uintptr_t function) STEPPROF_NOTHROW_;

/* For compilers that call no hook when an exception leaves a function. A function that may catch
 * one notes the depth when it has been entered, and unwinds to that when it catches. */
STEPPROF_API_ uint32_t stepprof_hook_depth(void) STEPPROF_NOTHROW_;
STEPPROF_API_ void stepprof_hook_unwind(uint32_t depth) STEPPROF_NOTHROW_;

#ifdef __cplusplus
}
#endif

#endif /* STEPPROF_HOOKS_H */
