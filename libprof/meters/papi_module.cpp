// The entry point of the counter module.

#include "libprof/meters/papi_events.hpp"

extern "C" [[gnu::visibility("default")]] void
stepprof_open_counters(const std::vector<std::string>& names,
                       stepprof::runtime::OpenedCounters& result) {
    result = stepprof::runtime::open_papi_events(names);
}
