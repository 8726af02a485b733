// Recording tests that the sanitizers leave out: one would take too long, and one exits from a
// signal handler, which they report.

#include "tests/support/shell.hpp"

using namespace stepprof::test;

TEST_CASE_METHOD(Shell, "ten thousand dumps add up against threads that never pause") {
    const std::string laps = record("never_pausing 10000").out;
    CHECK(run("$PYTHON $SOURCE/tests/integration/check_sums.py run").out == "10001 " + laps + "\n");
}

TEST_CASE_METHOD(Shell, "a signal handler may dump and may exit") {
    record("dumps_and_exits_in_handlers", "STEPPROF_CLOCK=monotonic");
    const Json info = json("info run");
    CHECK(info["state"] == "complete");
    CHECK(info["intervals"] == 60);
}
