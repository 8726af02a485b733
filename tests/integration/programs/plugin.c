/* It is built twice, with names of the same length, so that both lie at the same address. */
#include <stepprof/stepprof.h>

/* NOLINTNEXTLINE(misc-use-internal-linkage): it is found by dlsym() */
__attribute__((visibility("default"))) void plugin_work(void) {
    STEPPROF_SCOPE(PLUGIN_NAME);
}
