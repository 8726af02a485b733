// Recording a trace. check_trace.py fails where its totals are not the profile's.

#include "tests/support/shell.hpp"

#include <csignal>

using namespace stepprof::test;

namespace {

struct Tracing : Shell {
    [[nodiscard]] std::string checked() const {
        return run("$PYTHON $SOURCE/tests/integration/check_trace.py run").out;
    }
};

} // namespace

TEST_CASE_METHOD(Tracing, "a trace has each interval's calls and times") {
    const std::string more = GENERATE("", "STEPPROF_EVERY=10ms STEPPROF_CLOCK=monotonic");
    CHECK(record("steps 2", "STEPPROF_TRACE=1 " + more).err.empty());
    CHECK_THAT(checked(), has("intervals 0 1 2 3\nranks 0\n5 calls\n"));
    CHECK(run("$PYTHON $SOURCE/tests/integration/undocumented_names.py run/trace").out.empty());
}

TEST_CASE_METHOD(Tracing, "a thread waits for room in a small buffer and loses nothing") {
    CHECK(record("hot 20000", "STEPPROF_TRACE=1 STEPPROF_TRACE_BUFFER=64kB").err.empty());
    CHECK_THAT(checked(), has("\n40000 calls\n"));
}

TEST_CASE_METHOD(Tracing, "a trace is limited by step and rank and time") {
    record("steps 4", "STEPPROF_TRACE=1 STEPPROF_TRACE_STEPS=2:3");
    CHECK_THAT(checked(), has("intervals 2 3\n"));
    for (const std::string limit : {"RANKS=1-", "WINDOW=1h:"}) {
        run("rm -r run");
        record("steps 1", "STEPPROF_TRACE=1 STEPPROF_TRACE_" + limit);
        CHECK(calls() == "main=1 main/sweep=2");
        run("test ! -e run/trace");
    }
}

TEST_CASE_METHOD(Tracing, "a trace that reaches its limit says so and leaves the profile whole") {
    CHECK_THAT(record("hot 200000", "STEPPROF_TRACE=1 STEPPROF_TRACE_LIMIT=64kB").err,
               has("the trace has reached its limit of 4096 events"));
    CHECK(rows("report run").at("work")["calls"] == 400'000);
    CHECK(json("info run")["state"] == "complete");
    CHECK(json("info run")["warnings"].size() == 1);
}

TEST_CASE_METHOD(Tracing, "a traced program outlasts a collector that is stopped or killed") {
    const int signal = GENERATE(SIGSTOP, SIGKILL);
    Background subject = start("STEPPROF_OUTPUT=run STEPPROF_TRACE=1 STEPPROF_TRACE_BUFFER=64kB "
                               "subject paused_burst 3000");
    subject.wait_for_output("ready");
    signal_collector(signal);
    here.write("ready");
    subject.wait_for_output("worked");
    if (signal == SIGSTOP) {
        signal_collector(SIGCONT);
    }
    run("touch worked");
    CHECK(subject.finish().status == 0);
    CHECK(calls() == "work=3001");
    CHECK_THAT(json("info run")["warnings"].dump(),
               has(signal == SIGSTOP ? "the trace has gaps" : "the trace lacks"));
}

TEST_CASE_METHOD(Tracing, "bad options of a trace are refused") {
    const auto [flags, cause] = GENERATE(table<const char*, const char*>({
        {"--trace-steps 1:2", "needs --trace"},
        {"--trace --trace-limit 100", "is not a size such as"},
        {"--trace --trace-buffer 1kB", "is not a size from 64kB to 256MB"},
        {"--trace --trace-window 5s", "is not a window"},
    }));
    const Result result = attempt(std::string{"stepprof run "} + flags + " -- subject steps 1");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, has(cause));
}
