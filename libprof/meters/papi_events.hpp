#pragma once

#include "libprof/meters/counter_module.hpp"

#include <optional>

namespace stepprof::runtime {

/// Initialises PAPI, once. Returns the reason if that has failed.
const std::optional<std::string>& start_papi();

/// Why the processor's and the kernel's events are all missing, if they are.
std::optional<std::string> why_no_cpu_events();

/// Adds and starts each event, since that is the only test that PAPI answers truthfully.
OpenedCounters open_papi_events(const std::vector<std::string>& names);

} // namespace stepprof::runtime
