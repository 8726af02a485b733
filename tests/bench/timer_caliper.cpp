// Caliper with the services behind its runtime-report: call paths, times and aggregation.

#include <caliper/cali.h>

#define BENCH_BEGIN CALI_MARK_BEGIN
#define BENCH_END CALI_MARK_END
#include "tests/bench/shapes.hpp"

namespace {

void set_up() {
    cali_config_set("CALI_SERVICES_ENABLE", "aggregate,event,timer");
    cali_config_set("CALI_EVENT_ENABLE_SNAPSHOT_INFO", "false");
}

const bool kAdded = bench::add_timer({"Caliper", kShapes, set_up});

} // namespace
