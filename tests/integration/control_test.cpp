// `stepprof ctl`, on a process that is really running.

#include "tests/support/shell.hpp"

#include <csignal>

using namespace stepprof::test;

namespace {

struct Control : Shell {
    [[nodiscard]] Background launch(const std::string& scenario,
                                    const std::string& first_words) const {
        return start("STEPPROF_OUTPUT=run STEPPROF_POLL=10ms " + first_words + " subject " +
                     scenario);
    }

    /// Lets `subject stages` go on from one pause to the next.
    void pass_stage(const Background& subject, int stage) const {
        here.write(std::to_string(stage));
        if (stage < 3) {
            subject.wait_for_output(std::to_string(stage + 1));
        }
    }

    [[nodiscard]] std::string refusal_of(const std::string& words) const {
        const Result result = attempt("stepprof ctl run " + words);
        CHECK(result.status == 2);
        return result.err;
    }
};

} // namespace

TEST_CASE_METHOD(Control, "ctl dump publishes the open interval, and stacks says where it is") {
    Background subject = launch("stages", "");
    subject.wait_for_output("1");
    pass_stage(subject, 1);
    CHECK_THAT(run("stepprof ctl run dump").out, has("dump: done on rank 0; 1 node answered"));
    CHECK(calls() == "outer=1 outer/work=11");
    const Json stack = json("ctl run stacks").at("rows").at(0);
    CHECK(stack["path"] == Json{"outer"});
    CHECK_THAT(stack["file"], has("process_scenarios.cpp"));
    CHECK_THAT(run("stepprof ctl run stacks --format csv").out, has("\nouter,0,1,0,0,"));
    CHECK_THAT(refusal_of("stop"), has("has not called stepprof_stop_requested()"));
    run("touch 2 3");
    CHECK(subject.finish().status == 0);

    const Json info = final_info();
    CHECK(info["intervals"] == 1);
    REQUIRE(info["actions"].size() == 4);
    CHECK(info["actions"][0]["outcome"] == "done on rank 0");
    CHECK(info["actions"][3]["obeying_ranks"].empty());
    CHECK_THAT(run("stepprof info run").out, has("by ctl: stop: not done"));
    CHECK_THAT(refusal_of("stacks"), has("the run has ended"));
}

TEST_CASE_METHOD(Control, "a region is not recorded while it is disabled") {
    const std::string more = GENERATE("", "STEPPROF_BUDGET=2%", "STEPPROF_CLOCK=monotonic");
    Background subject = launch("stages", more);
    subject.wait_for_output("1");
    CHECK_THAT(run("stepprof ctl run disable 'w*' outer").out, has("for 2 regions"));
    pass_stage(subject, 1);
    run("stepprof ctl run enable work");
    pass_stage(subject, 2);
    run("stepprof ctl run disable work");
    pass_stage(subject, 3);
    CHECK(subject.finish().err.empty());
    CHECK(calls() == "outer=1 outer/work=101");
}

TEST_CASE_METHOD(Control, "a trace is switched on and off in a run that began without one") {
    Background subject = launch("stages", "");
    subject.wait_for_output("1");
    run("stepprof ctl run enable --trace");
    pass_stage(subject, 1);
    run("stepprof ctl run disable --trace");
    pass_stage(subject, 2);
    run("stepprof ctl run enable --trace");
    pass_stage(subject, 3);
    CHECK(subject.finish().err.empty());
    CHECK(calls() == "outer=1 outer/work=1111");
    const Json summary = json("waits run")["summary"];
    CHECK(summary["events"] == 2 * 1010 + 1);
    CHECK(summary["lost_events"] == 0);
}

TEST_CASE_METHOD(Control, "an actuator changes at the dump that ctl names, within its bounds") {
    Background subject = launch("steered", "");
    subject.wait_for_output("size 2 from step 1\n");
    CHECK_THAT(refusal_of("set size=11"),
               has("nothing is changed: rank 0: 'size' goes from 1 to 10"));
    CHECK_THAT(refusal_of("set size=3 sise=3"), has("no actuator 'sise'; did you mean 'size'?"));
    CHECK_THAT(refusal_of("set size=3 --ranks 1"), has("no live process has answered"));

    // Interval n is step n + 1.
    const int step = json("ctl run set size=7.5")["due_interval"].get<int>() + 2;
    subject.wait_for_output("size 7.5");
    CHECK(json("ctl run actuators")["rows"] ==
          R"([{"name": "size", "value": 7.5, "least": 1, "greatest": 10, "ranks": [0]}])"_json);
    const int last = json("ctl run stop")["due_interval"].get<int>() + 1;
    const Result result = subject.finish();
    CHECK(result.out == "size 2 from step 1\nsize 7.5 from step " + std::to_string(step) + "\n");
    CHECK(result.err.empty());
    CHECK(rows("report run").at("outer")["calls"] == last);
    for (const auto& [at, size] : {std::pair{step - 1, 2.0}, {step, 7.5}}) {
        const Json value = json("report run --steps " + std::to_string(at))["values"].at(0);
        CHECK(value["name"] == "actuator:size");
        CHECK(value["last"] == size);
    }
}

TEST_CASE_METHOD(Control, "a node that does not answer is named, and nothing is changed") {
    Background subject = launch("steered", "");
    subject.wait_for_output("size 2");
    run("stepprof ctl run disable work");
    signal_collector(SIGSTOP);
    CHECK_THAT(refusal_of("set size=5 --timeout 100ms"), has(" is silent"));
    signal_collector(SIGKILL);

    // Its successor goes on from the same requests.
    eventually([this] { return attempt("stepprof ctl run actuators --timeout 1s").status == 0; });
    CHECK(json("ctl run actuators")["rows"].at(0)["value"] == 2);
    const auto work = [this] {
        run("stepprof ctl run dump");
        return rows("report run").at("outer/work")["calls"];
    };
    const Json before = work();
    run("stepprof ctl run stop");
    CHECK(subject.finish().out == "size 2 from step 1\n");
    CHECK(rows("report run").at("outer/work")["calls"] == before);
}

TEST_CASE_METHOD(Control, "a ctl that is interrupted lets the program go on") {
    Background subject = launch("steered", "");
    subject.wait_for_output("size 2");
    run("stepprof ctl run dump");
    signal_collector(SIGSTOP);
    Background ctl = start("stepprof ctl run set size=5 --timeout 1h");
    eventually([this] { return exists(here / "run/control/000001.request"); });
    kill(ctl.pid(), SIGTERM);
    CHECK(ctl.finish().status == 128 + SIGTERM);
    signal_collector(SIGCONT);
    run("stepprof ctl run stop");
    CHECK(subject.finish().out == "size 2 from step 1\n");
    CHECK_THAT(json("info run")["actions"].at(1)["outcome"], has("not done"));
}

TEST_CASE_METHOD(Control, "one process of a rank that refuses stops the change for all") {
    Background job = start(
        "stepprof run --poll 10ms -o run -- sh -c 'subject steered & subject steered 5; wait'");
    eventually([this] {
        const Result listed = attempt("stepprof ctl run actuators --format json");
        return listed.status == 0 && Json::parse(listed.out)["rows"].size() == 2;
    });
    CHECK_THAT(refusal_of("set size=7"), has("'size' goes from 1 to 5"));
    run("stepprof ctl run stop");
    CHECK_THAT(job.finish().out, !has("size 7"));
}

TEST_CASE_METHOD(Control, "bad usage of ctl gets an error that says what to do") {
    const auto [words, cause] = GENERATE(table<const char*, const char*>({
        {"", "give a run and an action"},
        {"stack", "stacks"},
        {"stacks", "No such file"},
        {"stacks now", "takes no operand"},
        {"enable", "needs the names of regions, or --trace"},
        {"dump --trace", "goes with enable or disable"},
        {"set size", "not a name and a finite number"},
        {"set size=nan", "not a name and a finite number"},
        {"set a=1 a=2", "is set twice"},
    }));
    CHECK_THAT(refusal_of(words), has(cause));
}
