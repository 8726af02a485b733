/* The hooks that `stepprof cc` adds to each object file, so that a program needs no link flag. They
 * are weak and hidden, so each program or shared library uses one copy of its own.
 *
 * The user's compiler compiles this file, with STEPPROF_LIBRARY as the path of the runtime. */
/* The names are the compilers' and the C library's, and no header declares the hooks.
 * NOLINTBEGIN(bugprone-reserved-identifier,*-identifier-naming,misc-use-internal-linkage) */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Before glibc 2.34 these are in libdl, and a program without that must still link. */
#pragma weak dlerror
#pragma weak dlsym

#define ONE_PER_MODULE __attribute__((weak, visibility("hidden")))

typedef uintptr_t (*Tag)(void);
typedef void (*Event)(uintptr_t function);
typedef uint32_t (*Depth)(void);
typedef void (*Unwind)(uint32_t depth);
typedef void* (*Open)(const char* path, int flags);

static void no_event(uintptr_t function) {
    (void)function;
}

static uint32_t no_depth(void) {
    return 0;
}

static void no_unwind(uint32_t depth) {
    (void)depth;
}

/* They are set once, while the module is being loaded. What runs earlier, such as the resolver of
 * an indirect function, is not recorded. */
static uintptr_t tag;
static Event on_enter = no_event;
static Event on_leave = no_event;
static Depth on_depth = no_depth;
static Unwind on_unwind = no_unwind;

ONE_PER_MODULE void __cyg_profile_func_enter(void* function, void* caller) {
    (void)caller;
    on_enter((uintptr_t)function | tag);
}

ONE_PER_MODULE void __cyg_profile_func_exit(void* function, void* caller) {
    (void)caller;
    on_leave((uintptr_t)function | tag);
}

ONE_PER_MODULE uint32_t stepprof_stub_depth(void) {
    return on_depth();
}

ONE_PER_MODULE void stepprof_stub_unwind(uint32_t depth) {
    on_unwind(depth);
}

/* dlopen is looked up because naming it makes the linker of a static program warn. Such a program
 * finds none, and could not share its C library with the runtime in any case. */
static void* open_runtime(void) {
    const Open open_library = dlsym ? __extension__(Open) dlsym(RTLD_DEFAULT, "dlopen") : NULL;
    if (!open_library) {
        return NULL;
    }
    /* A process must have only one runtime, whichever installation that is from. */
    void* library = open_library("libstepprof.so.1", RTLD_NOW | RTLD_NOLOAD);
    library = library ? library : open_library(STEPPROF_LIBRARY, RTLD_NOW);
    return library ? library : open_library("libstepprof.so.1", RTLD_NOW);
}

static int connect_to(void* library) {
    const Tag new_tag = __extension__(Tag) dlsym(library, "stepprof_hook_tag");
    const Event enter = __extension__(Event) dlsym(library, "stepprof_hook_enter");
    const Event leave = __extension__(Event) dlsym(library, "stepprof_hook_exit");
    const Depth depth = __extension__(Depth) dlsym(library, "stepprof_hook_depth");
    const Unwind unwind = __extension__(Unwind) dlsym(library, "stepprof_hook_unwind");
    if (!new_tag || !enter || !leave || !depth || !unwind) {
        return 0;
    }
    tag = new_tag();
    on_enter = enter;
    on_leave = leave;
    on_depth = depth;
    on_unwind = unwind;
    return 1;
}

/* NOLINTBEGIN(concurrency-mt-unsafe): the loader runs one constructor at a time */
ONE_PER_MODULE void stepprof_stub_load(void) {
    static int tried;
    if (tried) {
        return;
    }
    tried = 1;
    const int saved_errno = errno;
    void* const library = open_runtime();
    /* It says nothing unless somebody expects a recording. */
    if (!(library && connect_to(library)) && getenv("STEPPROF_OUTPUT")) {
        (void)dprintf(2,
                      "stepprof: functions are not recorded: the program is static, or cannot "
                      "load %s or another libstepprof.so.1\n",
                      STEPPROF_LIBRARY);
    }
    if (dlerror) {
        (void)dlerror();
    }
    errno = saved_errno;
}
/* NOLINTEND(concurrency-mt-unsafe) */

/* The first priority that is not the system's puts it before the module's own constructors. */
__attribute__((constructor(101))) static void at_load(void) {
    stepprof_stub_load();
}
/* NOLINTEND(bugprone-reserved-identifier,*-identifier-naming,misc-use-internal-linkage) */
