#include "tests/support/shell.hpp"

#include <csignal>

using namespace stepprof::test;

TEST_CASE_METHOD(Shell, "a killed collector is replaced and the totals are exact") {
    const std::string launcher = GENERATE("", "stepprof run -- ");
    const std::string moment = GENERATE("ready", "dumped", "flushed");
    Background subject =
        start("STEPPROF_OUTPUT=run STEPPROF_EVERY=20ms " + launcher + "subject paused 5");
    for (const std::string pause : {"ready", "dumped", "flushed"}) {
        subject.wait_for_output(pause);
        if (pause == moment) {
            signal_collector(SIGKILL);
            CHECK(json("info run")["state"] == "incomplete");
        }
        here.write(pause);
    }
    const Result result = subject.finish();
    CHECK(result.status == 0);
    CHECK_THAT(result.out, has("\n0 0\n"));
    CHECK_THAT(result.err, has("the collector has died and is replaced") && !has("incomplete"));

    CHECK(calls() == "work=6");
    CHECK(json("report run")["values"].at(0)["sum"] == 15);
    CHECK(json("info run")["state"] == "complete");
    CHECK(json("info run")["processes"] == 1);
    CHECK(run("ls run | grep -c ^open; true").out == "0\n");
    std::int64_t time = 0;
    const Json ticks = json("report run --by tick");
    for (const Json& row : ticks["rows"]) {
        time += row["exclusive_ns"].get<std::int64_t>();
    }
    CHECK(json("info run")["elapsed_ns"] == time);
}

TEST_CASE_METHOD(Shell, "dumps that a killed collector had not read are merged and flagged") {
    Background subject = start("STEPPROF_OUTPUT=run subject paused 50");
    Background watch = start("stepprof watch run --timeout 1min --format json");
    subject.wait_for_output("ready");
    watch.wait_for_output("first");
    signal_collector(SIGSTOP);
    here.write("ready");
    subject.wait_for_output("dumped");
    signal_collector(SIGKILL);
    run("touch dumped flushed");

    CHECK_THAT(subject.finish().out, has("\n0 0\n"));
    CHECK(calls("--steps 50:50") == "work=50");
    CHECK_THAT(json("info run")["warnings"].dump(), has("49 intervals went into later ones"));
    CHECK_THAT(run("stepprof report run --by phase").err, has("some intervals were merged"));
    const auto watched = json_lines(watch.finish().out);
    REQUIRE(watched.size() == 3);
    CHECK(watched[1]["first_index"] == 1);
}

TEST_CASE_METHOD(Shell, "a replacement that cannot read an earlier file says what that costs") {
    const std::string taken = GENERATE("interval-000001", "interval-000003");
    Background subject = start("STEPPROF_OUTPUT=run subject paused 3");
    run("touch ready dumped");
    subject.wait_for_output("flushed");
    signal_collector(SIGKILL);
    run("mv run/" + taken + ".* . && touch flushed");
    subject.finish();
    run("mv *.h5 run");
    CHECK(calls("--phase second") == "work=3");
    CHECK_THAT(json("info run")["warnings"].dump(), has("the next interval repeats their figures"));
}

TEST_CASE_METHOD(Shell, "programs that follow a replaced collector get numbers of their own") {
    Background subject =
        start("stepprof run -o run -- sh -c 'subject paused 1; subject steps 1; subject steps 1'");
    subject.wait_for_output("ready");
    signal_collector(SIGKILL);
    run("touch ready dumped flushed");
    CHECK_THAT(subject.finish().err, has("recorded; see it with"));
    CHECK(calls() == "main=2 main/sweep=4 work=2");
    CHECK(json("info run")["processes"] == 3);
    CHECK(json("info run")["state"] == "complete");
}

TEST_CASE_METHOD(Shell, "a process that is lost with its collector is not forgotten") {
    prelude = "export STEPPROF_OUTPUT=run STEPPROF_RUN_ID=job; ";
    Background survivor = start("subject paused 1");
    survivor.wait_for_output("ready");
    Background lost = start("subject busy");
    eventually([&] { return attempt("grep -q '^0 1 ' run/.collector.*").status == 0; });
    kill(lost.pid(), SIGSTOP);
    signal_collector(SIGKILL);
    kill(lost.pid(), SIGKILL);
    run("rm -f run/open.*; touch ready dumped flushed");
    survivor.finish();
    CHECK(calls() == "work=2");
    CHECK(json("info run")["state"] == "incomplete");
    CHECK_THAT(json("info run")["warnings"].dump(), has("there is nothing of 1 process"));
}

TEST_CASE_METHOD(Shell, "a run whose processes are all killed is incomplete and readable") {
    Background subject = start("STEPPROF_OUTPUT=run subject never_pausing 100000000");
    eventually([&] { return attempt("ls run/interval-000005.*").status == 0; });
    kill(subject.pid(), SIGSTOP);
    signal_collector(SIGKILL);
    kill(subject.pid(), SIGKILL);
    subject.finish();
    CHECK(json("info run")["state"] == "incomplete");
    CHECK(std::stol(run("$PYTHON $SOURCE/tests/integration/check_sums.py run").out) > 5);
}

TEST_CASE_METHOD(Shell, "a collector that cannot be replaced costs a warning and nothing else") {
    Background subject = start("STEPPROF_OUTPUT=run subject closes_the_arena");
    subject.wait_for_output("ready");
    signal_collector(SIGKILL);
    here.write("ready");
    const Result result = subject.finish();
    CHECK(result.status == 0);
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("nothing more is published: the program has closed the descriptor"));
    CHECK(calls() == "work=1");
}

TEST_CASE_METHOD(Shell, "damaged memory ends one process with a warning and spares the other") {
    const Result result = run("export STEPPROF_OUTPUT=run STEPPROF_RUN_ID=job PMI_SIZE=2; "
                              "PMI_RANK=0 subject scribbles & PMI_RANK=1 subject steps 3; wait $!");
    CHECK_THAT(result.err, has("shared memory is damaged: the calls or times of a thread"));
    CHECK_THAT(final_info()["warnings"].dump(), has("rank 0: shared memory is damaged"));
    CHECK(calls("--ranks 0") == "work=5");
    CHECK(calls("--ranks 1") == "main=1 main/sweep=6");
}

TEST_CASE_METHOD(Shell, "the collector outlives the signals that end a job") {
    Background subject = start("STEPPROF_OUTPUT=run subject paused 1");
    subject.wait_for_output("ready");
    signal_collector(SIGTERM);
    signal_collector(SIGINT);
    run("touch ready dumped flushed");
    CHECK(subject.finish().err.empty());
    CHECK(calls() == "work=2");
}

TEST_CASE_METHOD(Shell, "dumps go on while the collector is stopped") {
    Background subject = start("STEPPROF_OUTPUT=run subject paused 200");
    subject.wait_for_output("ready");
    signal_collector(SIGSTOP);
    here.write("ready");
    subject.wait_for_output("dumped");
    signal_collector(SIGCONT);
    here.write("dumped");
    here.write("flushed");

    CHECK_THAT(subject.finish().out, has("\n0 0\n"));
    CHECK(json("info run")["intervals"] == 202);
    CHECK(calls("--steps 77:77") == "work=1");
    CHECK(calls() == "work=201");
}

TEST_CASE_METHOD(Shell, "a full backlog merges intervals and loses nothing") {
    Background subject{"ulimit -f 256; STEPPROF_OUTPUT=run exec subject paused 1000", here.path()};
    subject.wait_for_output("ready");
    signal_collector(SIGSTOP);
    here.write("ready");
    subject.wait_for_output("dumped");
    signal_collector(SIGCONT);
    here.write("dumped");
    here.write("flushed");

    const Result result = subject.finish();
    CHECK_THAT(result.out, has("\n2 0\n"));
    CHECK_THAT(result.err, has("some intervals are merged"));
    CHECK(calls() == "work=1001");
    CHECK_THAT(json("info run")["warnings"].dump(), has("went into later ones"));
}
