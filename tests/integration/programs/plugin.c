/* It is built twice, with names of the same length, so that both lie at the same address. */
#include <stepprof/stepprof.h>

__attribute__((visibility("default"))) void plugin_work(void) {
    STEPPROF_SCOPE(PLUGIN_NAME);
}
