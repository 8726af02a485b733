// TAU's dumps and snapshots have a name and no step, so each name counts its own.

#include "libprof/tau/guard.hpp"
#include "libprof/tau/table.hpp"

#include <stepprof/stepprof.h>
#include <stepprof/tau/stepprof_tau_calls.h>

#include <string>

using namespace stepprof::tau;

namespace {

struct DumpSeries {
    std::string name;
    std::atomic<std::int64_t> count{0};
    DumpSeries* next = nullptr;
};

constinit Table<DumpSeries> dump_series;

} // namespace

int stepprof_tau_dump(const char* phase) noexcept {
    int result = STEPPROF_ERROR_UNAVAILABLE;
    guarded(
        [&] { result = stepprof_dump(phase, dump_series.find_or_add(text_of(phase)).count++); });
    return result;
}

int stepprof_tau_dump_step(const char* phase, std::int64_t step) noexcept {
    int result = STEPPROF_ERROR_UNAVAILABLE;
    guarded([&] { result = stepprof_dump(phase, step); });
    return result;
}

int Tau_dump() {
    return stepprof_tau_dump("dump");
}
