#include "tests/support/shell.hpp"

#include <csignal>

using namespace stepprof::test;

TEST_CASE_METHOD(Shell, "a killed program leaves its calls and its open regions") {
    const int signal = GENERATE(SIGKILL, SIGTERM, SIGINT, SIGABRT);
    Background subject = start("STEPPROF_OUTPUT=run subject stuck");
    subject.wait_for_output("ready");
    kill(subject.pid(), signal);
    CHECK(subject.finish().status == 128 + signal);

    const Json info = final_info();
    CHECK(info["state"] == "incomplete");
    CHECK(info["open_regions"] == Json::parse(R"([
        {"rank": 0, "process": 0, "thread": 0, "path": ["main", "waiting"]},
        {"rank": 0, "process": 0, "thread": 1, "path": ["helper"]}])"));
    CHECK(calls() == "helper=1 main=1 main/waiting=1 main/work=12");
    eventually([&] { return collector_of("run") == 0; });
}

TEST_CASE_METHOD(Shell, "a program that is killed in mid flight loses no time") {
    Background subject = start("STEPPROF_OUTPUT=run subject never_pausing 100000000");
    eventually([&] { return attempt("ls run/interval-000020.*").status == 0; });
    kill(subject.pid(), SIGKILL);
    subject.finish();
    CHECK(final_info()["warnings"].size() == 1);
    CHECK(std::stol(run("$PYTHON $SOURCE/tests/integration/check_sums.py run").out) > 20);
}

TEST_CASE_METHOD(Shell, "an exit inside a region keeps its status and its time") {
    CHECK(attempt("STEPPROF_OUTPUT=run subject exits_inside 3").status == 3);
    CHECK(collector_of("run") == 0);
    CHECK(rows("report run").at("open")["inclusive_ns"] > 49'000'000);
    const Json info = json("info run");
    CHECK(info["state"] == "complete");
    CHECK(info["open_regions"].at(0)["path"] == Json{"open"});
}

TEST_CASE_METHOD(Shell, "a forked child is a process of its own") {
    record("forks");
    std::map<std::string, Json> found;
    const Json report = json("report run --by process");
    for (const Json& row : report["rows"]) {
        found[row["process"].dump() + ":" + path_of(row)] = row["calls"];
    }
    CHECK(Json(found) ==
          Json{{"0:", 0}, {"0:main", 1}, {"0:main/work", 7}, {"1:main", 0}, {"1:main/work", 20}});
    CHECK(json("info run")["state"] == "complete");
}

TEST_CASE_METHOD(Shell, "children that record before their parent are in its run") {
    CHECK(record("forks_first").err.empty());
    CHECK(calls() == "work=21");
    CHECK(json("info run")["processes"] == 3);
}

TEST_CASE_METHOD(Shell, "a forked child begins in the interval of its parent") {
    record("forks_late");
    CHECK(rows("report run --by interval").at("work")["interval"] == 3);
    CHECK(json("info run")["warnings"].empty());
}

TEST_CASE_METHOD(Shell, "programs that share a run in turn are separate processes") {
    run("for i in 1 2; do STEPPROF_RUN_ID=shared subject steps 1; done; mv stepprof-* run");
    CHECK(json("info run")["processes"] == 2);
}

TEST_CASE_METHOD(Shell, "a program may close our descriptors and change directory") {
    CHECK(record("closes_descriptors").err.empty());
    CHECK(std::filesystem::file_size(here / "mine") == 0);
    CHECK(final_info()["state"] == "complete");
    CHECK(calls() == "work=7");
}

TEST_CASE_METHOD(Shell, "regions in signal handlers disturb nothing") {
    const Result result = record("signal_handlers");
    CHECK(result.err.empty());
    CHECK(rows("report run --flat").at("work")["calls"].dump() == result.out);
}

TEST_CASE_METHOD(Shell, "destructors are recorded and a detached thread is harmless") {
    CHECK(record("late_events").err.empty());
    CHECK(rows("report run").at("work")["calls"] == 3);
    CHECK(rows("report run").at("constructor")["calls"] == 1);
    CHECK(json("info run")["state"] == "complete");
}

TEST_CASE_METHOD(Shell, "an earlier run is never written to") {
    record("steps 1");
    CHECK_THAT(record("steps 2").err, has("run holds an earlier run, so this one goes to "));
    CHECK(json("info run")["intervals"] == 3);
    CHECK(json("info run.1")["intervals"] == 4);

    run("for i in 1 2 3 4; do STEPPROF_OUTPUT=race subject steps 1 & done; wait");
    CHECK(run("ls race race.1 race.2 race.3 | grep -c ^interval").out == "12\n");
}

TEST_CASE_METHOD(Shell, "the default directory is named after the program and the time") {
    CHECK(run("minimal >/dev/null; ls | sed 's/[0-9]/0/g'").out ==
          "stepprof-minimal-00000000-000000\n");
}

TEST_CASE_METHOD(Shell, "ranks from the environment share a run and its files") {
    run("stepprof run -o run -- sh -c 'for r in 0 1 2; do PMI_RANK=$r PMI_SIZE=4 subject steps 2 & "
        "done; wait'");
    CHECK(calls() == "main=3 main/sweep=12");
    CHECK(calls("--ranks 1") == "main=1 main/sweep=4");
    const Json info = json("info run");
    CHECK(info["ranks"] == 4);
    CHECK(info["missing_ranks"] == Json{3});
    const auto intervals = json_lines(run("stepprof watch run --format json").out);
    REQUIRE(intervals.size() == 4);
    CHECK(intervals[1]["missing_ranks"] == Json{3});
}
