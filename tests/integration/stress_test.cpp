// Recording tests that the sanitizers leave out: most would take too long, and one exits from a
// signal handler, which they report. Those that are tagged [.long] are for `tests/run.sh --long`.

#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

struct Stress : Shell {
    void check_dumps(int dumps) const {
        const std::string laps = record("never_pausing " + std::to_string(dumps)).out;
        CHECK(run("$PYTHON $SOURCE/tests/integration/check_sums.py run").out ==
              std::to_string(dumps + 1) + " " + laps + "\n");
    }
};

} // namespace

TEST_CASE_METHOD(Stress, "a thousand dumps add up against threads that never pause") {
    check_dumps(1000);
}

TEST_CASE_METHOD(Stress, "ten thousand dumps add up against threads that never pause", "[.long]") {
    check_dumps(10'000);
}

TEST_CASE_METHOD(Stress, "four billion calls are all counted", "[.long]") {
    record("counts_past_32_bits 1");
    CHECK(calls() == "work=4294967301");
}

TEST_CASE_METHOD(Shell, "a million names get one warning and an overflow region") {
    const Result result = record("many_names 1000000");
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("more than 262144 names"));
    CHECK(run("stepprof report run --format csv | awk -F, 'NR == 1 { for (i = 1; i <= NF; ++i) "
              "column[$i] = i; next } "
              "{ all += $column[\"calls\"] } /^[(]overflow/ { rest = $column[\"calls\"] } END { "
              "print all, rest }'")
              .out == "1000000 737857\n");
}

TEST_CASE_METHOD(Shell, "a signal handler may dump and may exit") {
    record("dumps_and_exits_in_handlers", "STEPPROF_CLOCK=monotonic");
    const Json info = json("info run");
    CHECK(info["state"] == "complete");
    CHECK(info["intervals"] == 60);
}
