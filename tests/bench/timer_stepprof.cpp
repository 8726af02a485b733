#include <stepprof/stepprof.h>

#define BENCH_BEGIN STEPPROF_BEGIN
#define BENCH_END STEPPROF_END
#include "tests/bench/shapes.hpp"

namespace {
const bool kAdded = bench::add_timer({"stepprof", kShapes});
}
