// The example whose policy repartitions its work.

#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

TEST_CASE_METHOD(MpiShell, "a policy balances the declared work, and the answer stays the same") {
    use(built_abis().front());
    // Times would make the test depend on the machine's load.
    run("cp $SOURCE/examples/balance/balance.rules . && sed 's/\"time\"/\"value\"/; "
        "s/region = .*/name = \"work\"/; s/window = 5/window = 1/' "
        "$SOURCE/examples/balance/balance.toml >policy.toml");
    Background job = start("stepprof run --poll 10ms -o run -- mpirun -n 2 balance 100000");
    Background policy = start("stepprof policy policy.toml run --format json");
    policy.wait_for_output(R"("inputs":{"load":1.0)");
    run("stepprof ctl run stop");
    const std::string answer = job.finish().out;
    const Result turns = policy.finish();
    CHECK(turns.status == 0);
    CHECK(json_lines(turns.out).front()["inputs"]["load"] > 1.7);
    CHECK(json_lines(turns.out).back()["inputs"]["load"] < 1.1);
    CHECK_THAT(run("stepprof info run").out,
               has("by policy policy.toml: set grading=1.5: due on ranks 0-1"));

    const std::string steps = answer.substr(0, answer.find(' '));
    CHECK(run("STEPPROF_ENABLE=0 mpirun -n 2 balance " + steps).out == answer);
    CHECK_THAT(run("stepprof policy policy.toml run").out,
               has("step 1: load 1.8") && has("grading 1 → 1.5; not sent"));
}
