#include "tests/support/shell.hpp"
#include "utils/base/parse.hpp"

#include <csignal>

using namespace stepprof::test;

TEST_CASE_METHOD(Shell, "run exits as its command did once the data is published") {
    CHECK(attempt("stepprof run -o run subject exits_inside 3").status == 3);
    CHECK(json("info run")["state"] == "complete");
    CHECK(collector_of("run") == 0);
}

TEST_CASE_METHOD(Shell, "run passes signals on and still publishes") {
    const int signal = GENERATE(SIGTERM, SIGINT);
    Background launcher = start("stepprof run -o run -- subject stuck");
    launcher.wait_for_output("ready");
    kill(launcher.pid(), signal);
    CHECK(launcher.finish().status == 128 + signal);
    CHECK(json("info run")["state"] == "incomplete");
    CHECK(calls() == "helper=1 main=1 main/waiting=1 main/work=12");
}

TEST_CASE_METHOD(Shell, "run leaves the arguments of its command alone") {
    const Result result = run("stepprof run -o run -- printf '%s|' '[a,b]' --help -- '' -o");
    CHECK(result.out == "[a,b]|--help|--||-o|");
    CHECK_THAT(result.err, has("nothing was recorded"));
    CHECK(run("stepprof run -o run printf '%s|' -o -- x").out == "-o|--|x|");
}

TEST_CASE_METHOD(Shell, "a flag of run overrides its variable") {
    run("STEPPROF_OUTPUT=other STEPPROF_EVERY=1s stepprof run -o run --param a=1 --param b=2,3 -- "
        "subject steps 1");
    const Json info = json("info run");
    CHECK(info["params"] == Json{{"a", "1"}, {"b", "2,3"}});
    CHECK(info["every_ns"] == 1'000'000'000);
}

TEST_CASE_METHOD(Shell, "watch waits for a run and reports each interval while it goes on") {
    Background watch = start("stepprof watch run --format json");
    Background script = start("stepprof watch run --exec 'cat >>fed'");
    Background subject = start("STEPPROF_OUTPUT=run subject paused 2");
    watch.wait_for_output("\"first\"");
    run("touch ready dumped flushed");

    const Result result = watch.finish();
    CHECK(result.status == 0);
    const std::vector<Json> intervals = json_lines(result.out);
    Json labels;
    for (const Json& interval : intervals) {
        labels.push_back({interval["interval"], interval["phase"], interval["step"]});
        CHECK(std::filesystem::exists(here / interval["files"].at(0).get<std::string>()));
        CHECK(interval["missing_ranks"].empty());
    }
    CHECK(labels ==
          Json::parse(R"([[0, "first", 0], [1, "second", 1], [2, "second", 2], [3, null, null]])"));
    CHECK(intervals[1]["rows"] == json("report run --steps 1:1")["rows"]);

    CHECK(script.finish().out.empty());
    CHECK(run("cat fed").out == result.out);
    CHECK(lines_in(run("stepprof watch run").out) == 5);
}

TEST_CASE_METHOD(Shell, "watch follows the ticks of a run that has them") {
    Background watch = start("stepprof watch run --format json");
    run("stepprof run -o run --every 50ms -- subject steps 10");
    std::int64_t latest = -1;
    std::int64_t sweeps = 0;
    for (const Json& tick : json_lines(watch.finish().out)) {
        CHECK(std::exchange(latest, tick.at("tick")) < tick["tick"]);
        for (const Json& row : tick["rows"]) {
            sweeps += path_of(row) == "main/sweep" ? row["calls"].get<int>() : 0;
        }
    }
    CHECK(sweeps == 20);
    CHECK(json_lines(run("stepprof watch run --by interval --format json").out).size() == 12);
}

TEST_CASE_METHOD(Shell, "diff shows what changed in each phase") {
    run("stepprof run -o a --repeat 2 -- subject slowing 0 && stepprof run -o b -- subject slowing "
        "100");
    const Json diff = json("diff a b --by phase");
    CHECK(diff["before_runs"] == 2);
    const Json& first = diff["rows"].at(0);
    CHECK(Json{first["phase"], first["path"], first["verdict"]} ==
          Json::parse(R"(["solve", ["forces"], "inconclusive"])"));
    CHECK(first["after_ns"] == rows("report b").at("forces")["exclusive_ns"]);

    const auto by_path = rows("diff a b");
    CHECK(by_path.at("text")["verdict"] == "removed");
    CHECK(by_path.at("text")["after_ns"].is_null());
    CHECK(by_path.at("binary")["verdict"] == "added");
    CHECK_THAT(run("stepprof diff a b --by phase").out, has("phase output: "));
}

TEST_CASE_METHOD(Shell, "diff compares two parts of a run per step") {
    record("slowing 0");
    const Json row = rows("diff run --before solve@0:0 --after @2:3").at("forces");
    const auto total =
        rows("report run --steps 2:3").at("forces")["exclusive_ns"].get<std::int64_t>();
    CHECK(row["after_ns"] == (total + 1) / 2);
    CHECK(row["before_ns"] < row["after_ns"]);
    CHECK(row["after_calls"] == 1);
}

TEST_CASE_METHOD(Shell, "speedup takes the workers from the team or from a parameter") {
    run("for n in 1 2; do OMP_NUM_THREADS=$n stepprof run -o $n -- heat --size 64 --steps 3; done");
    run("stepprof run -o 8 --param workers=8 --repeat 2 -- heat --size 64 --steps 3");
    const Json result = json("speedup 8 2 1");
    Json runs;
    for (const Json& each : result["runs"]) {
        runs.push_back({each["workers"], each["repeats"]});
    }
    CHECK(runs == Json::parse("[[1, 1], [2, 1], [8, 2]]"));
    CHECK(result["runs"][1]["elapsed_ns"] == json("info 2")["elapsed_ns"]);
    // The regions are the same whatever the number of threads.
    for (const Json& row : result["rows"]) {
        CHECK(row["speedup"].is_number());
    }
    CHECK(result["rows"].size() == 3 * rows("report 1").size());
}

TEST_CASE_METHOD(Shell, "a program that has OpenMP but opens no team has one worker") {
    run("OMP_NUM_THREADS=4 OMP_THREAD_LIMIT=1 STEPPROF_OUTPUT=run heat --size 16 --steps 1");
    CHECK(json("info run")["workers"] == 1);
}

TEST_CASE_METHOD(Shell, "runs that are taken for repeats and are not get a warning") {
    run("stepprof run -o set/a -- subject steps 1 && stepprof run -o set/b -- subject steps 2 && "
        "stepprof run -o two --param workers=2 -- subject steps 1");
    CHECK_THAT(run("stepprof diff set two").err, has("the runs in set differ in their commands"));
    CHECK_THAT(run("stepprof speedup set/a set/b two").err, has("set/a, set/b each have 1 worker"));
}

TEST_CASE_METHOD(Shell, "watch says when it replays a run or finds an interval missing") {
    record("steps 2");
    record("steps 2");
    CHECK_THAT(run("stepprof watch run/").err,
               has("already ended; the latest of that name is run.1"));
    const Result result = attempt("rm run/interval-000001.* && stepprof watch run");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, has("h5: interval 1 of rank 0 is missing"));
}

TEST_CASE_METHOD(Shell, "CSV has the rows of the JSON under the same names") {
    run("for n in 1 2; do stepprof run -o $n --param workers=$n -- subject steps $n; done");
    for (const char* command : {"report 1 --by interval,rank,thread", "report 1 --flat --top 1",
                                "diff 1 2 --by phase", "speedup 1 2"}) {
        CAPTURE(command);
        const Json expected = json(command)["rows"];
        const auto lines =
            stepprof::split(run(std::string{"stepprof "} + command + " --format csv").out, '\n');
        REQUIRE(lines.size() == expected.size() + 2);
        const auto names = stepprof::split(lines[0], ',');
        const auto cells = stepprof::split(lines[1], ',');
        for (std::size_t i = 0; i < names.size(); ++i) {
            const Json& value = expected[0].at(names[i]);
            const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
            CHECK(cells.at(i) ==
                  (names[i] == "path" ? path_of(expected[0]) : (value.is_null() ? "" : text)));
        }
    }
    CHECK_THAT(run("stepprof info 1 --format csv").out, has("\nstate,complete\n"));
    CHECK_THAT(run("stepprof watch 1 --format csv").out, has("\n1,solve,1,main/sweep,2,"));
}

TEST_CASE_METHOD(Shell, "colour appears only on a terminal and obeys NO_COLOR") {
    record("steps 1");
    const std::string on_terminal =
        R"(TERM=xterm $PYTHON -c 'import pty; pty.spawn(["stepprof", "report", "run"])')";
    CHECK_THAT(run(on_terminal).out, has("\x1b[1m"));
    CHECK_THAT(run("NO_COLOR=1 " + on_terminal).out, !has("\x1b"));
    CHECK_THAT(run("stepprof report run").out, !has("\x1b"));
}
