#include "libprof/tau/variables.hpp"

#include "libprof/bindings/bridge.hpp"
#include "utils/base/host.hpp"
#include "utils/base/tau_metrics.hpp"
#include "utils/base/text.hpp"

namespace stepprof::tau {
namespace {

void suggest_variables() {
    if (const auto directory = variable("PROFILEDIR")) {
        bridge::suggest_option("output", directory->c_str());
    }
    const auto counters = counters_in_tau_metrics(variable("TAU_METRICS").value_or(""));
    if (!counters.empty()) {
        bridge::suggest_option("counters", joined(counters, ",").c_str());
    }
}

/// Recording may start before the first of TAU's macros, as at MPI_Init.
[[gnu::constructor]] void suggest_at_load() {
    try {
        suggest_variables();
    } catch (const std::bad_alloc&) {
        // The first macro tries again.
    }
}

} // namespace

void honour_variables() {
    // The program may have set them itself since it was loaded.
    static constinit std::atomic<bool> done{false};
    if (!done.load(std::memory_order_acquire)) {
        suggest_variables();
        done.store(true, std::memory_order_release);
    }
}

} // namespace stepprof::tau
