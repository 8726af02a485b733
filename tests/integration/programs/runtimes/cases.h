/* What the programs of this folder share. Each runs the case that its argument names. */
#pragma once

#include <stepprof/stepprof.h>

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPECT(condition) expect(condition, #condition)

static inline void expect(int holds, const char* condition) {
    if (!holds) {
        dprintf(STDERR_FILENO, "not true: %s\n", condition);
        _exit(70);
    }
}

struct Case {
    const char* name;
    void (*run)(void);
};

/* The list ends with a case that has no name. */
static inline int run_case(const struct Case* cases, const char* name) {
    while (cases->name != NULL && name != NULL && strcmp(cases->name, name) != 0) {
        ++cases;
    }
    if (cases->name == NULL || name == NULL) {
        return 2;
    }
    cases->run();
    return 0;
}

/* Returns once a thread has stored its id and then blocked. No wrapper sees these calls. */
static inline void await_sleep(const _Atomic pid_t* thread) {
    for (char status[256] = ""; strstr(status, ") S ") == NULL; usleep(500)) {
        char path[64];
        snprintf(path, sizeof path, "/proc/self/task/%d/stat", (int)*thread);
        const long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
        syscall(SYS_read, file, status, sizeof status - 1);
        syscall(SYS_close, file);
    }
}
