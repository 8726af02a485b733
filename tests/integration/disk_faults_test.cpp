#include "tests/support/shell.hpp"

#include <csignal>

#include <unistd.h>

using namespace stepprof::test;

namespace {

struct FaultyDisk : Shell {
    FaultyDisk() {
        prelude =
            "export FAULTY_DISK=\"$PWD/disk\" STEPPROF_OUTPUT=run "
            "LD_LIBRARY_PATH=$(dirname \"$(find $PROGRAMS/faulty -name 'libstepprof.so*')\"); ";
    }
};

} // namespace

TEST_CASE_METHOD(FaultyDisk, "what a full disk has refused is published when there is room") {
    Background subject = start("subject paused 3");
    subject.wait_for_output("ready");
    run("touch disk.full ready dumped");
    subject.wait_for_output("flushed");
    CHECK(json("info run")["intervals"] == 1);
    run("rm disk.full");
    eventually([&] { return json("info run")["intervals"] == 4; });
    here.write("flushed");

    const Result result = subject.finish();
    CHECK_THAT(result.out, has("\n0 3\n"));
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has((here / "run/").string()) && has("No space left on device"));
    CHECK(calls() == "work=4");
    CHECK(json("info run")["state"] == "complete");
    CHECK(run("ls -A run | grep -c draft; true").out == "0\n");
}

TEST_CASE_METHOD(FaultyDisk, "a program that never dumps hears of a full disk while it runs") {
    here.write("disk.full");
    Background subject = start("STEPPROF_EVERY=20ms sh -c 'exec subject busy 2>&1'");
    subject.wait_for_output("No space left on device");
    run("rm disk.full && touch done");
    CHECK(subject.finish().status == 0);
    CHECK(final_info()["state"] == "complete");
}

TEST_CASE_METHOD(FaultyDisk, "an exit does not wait for a full disk and its data still arrives") {
    here.write("disk.full");
    CHECK_THAT(run("subject steps 2").err, has("No space left on device"));
    run("rm disk.full");
    eventually([&] { return collector_of("run") == 0; });
    CHECK(calls() == "main=1 main/sweep=4");
    CHECK(json("info run")["state"] == "complete");
}

TEST_CASE_METHOD(FaultyDisk, "replacing a collector and reporting a full disk allocate nothing") {
    Background subject = start("no-malloc");
    subject.wait_for_output("ready");
    signal_collector(SIGKILL);
    run("touch disk.full ready");
    const Result result = subject.finish();
    run("rm disk.full");
    CHECK(result.status == 3);
    CHECK_THAT(result.err, has("is replaced") && has("No space left on device"));
    eventually([&] { return collector_of("run") == 0; });
    CHECK(calls() == "main=1 main/handler=1");
}

TEST_CASE_METHOD(FaultyDisk, "a slow disk makes intervals merge rather than an exit wait") {
    here.write("disk.slow");
    CHECK(run("touch ready dumped flushed; subject paused 500").err.empty());
    CHECK(calls() == "work=501");
    CHECK(json("info run")["state"] == "complete");
    CHECK_THAT(json("info run")["warnings"].dump(), has("went into later ones"));
}

TEST_CASE_METHOD(Shell, "a run whose directory is removed publishes its totals again") {
    const bool name_is_taken = GENERATE(false, true);
    Background subject = start("STEPPROF_OUTPUT=run subject paused 3");
    subject.wait_for_output("ready");
    // After that first heartbeat the collector is idle for 30 s.
    eventually([&] { return attempt("ls run/open.*").status == 0; });
    run("rm -r run");
    if (name_is_taken) {
        record("steps 1");
    }
    run("touch ready dumped flushed");

    const Result result = subject.finish();
    CHECK_THAT(result.out, has("\n0 0\n"));
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has((here / "run").string() + " was removed during the run"));
    const std::string own = name_is_taken ? "run.1" : "run";
    CHECK(rows("report " + own).at("work")["calls"] == 4);
    CHECK(json("info " + own)["state"] == "complete");
    if (name_is_taken) {
        CHECK(calls() == "main=1 main/sweep=2");
    }
}

TEST_CASE_METHOD(Shell, "output that cannot be written at first arrives when it can") {
    const std::string launcher = GENERATE("", "stepprof run -- ");
    // Root would write to any directory.
    const std::string as_a_user = geteuid() == 0 ? "setpriv --bounding-set -dac_override " : "";
    if (attempt("mkdir -m 555 out && " + as_a_user + "test ! -w out").status != 0) {
        SKIP_TEST("no directory can be made read-only here");
    }
    Background subject =
        start("STEPPROF_OUTPUT=out/run " + as_a_user + launcher + "subject paused 3");
    subject.wait_for_output("ready");
    run("chmod 755 out && touch ready dumped flushed");

    const Result result = subject.finish();
    CHECK(result.status == 0);
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("out/run: Permission denied"));
    CHECK(rows("report out/run").at("work")["calls"] == 4);
    CHECK(json("info out/run")["state"] == "complete");
}

TEST_CASE_METHOD(Shell, "a limit on address space or file size changes nothing in the program") {
    const std::string limit =
        GENERATE("-v 1000000", "-v 100000", "-v 30000", "-v 12000", "-f 128", "-f 0");
    const Result result =
        run("(ulimit " + limit + "; STEPPROF_OUTPUT=run exec api-c 2>&1; true) | cat");
    INFO(limit << '\n' << result.out);
    CHECK_THAT(result.out, has("7 evaluated, "));
    if (result.out.find("stepprof: ") == std::string::npos) {
        CHECK(rows("report run").at("step")["calls"] == 3);
    }
}

TEST_CASE_METHOD(Shell, "an awkward output path gets all the dumps whatever directory follows") {
    std::string path = GENERATE("größe und $raum", "-");
    while (path.size() < 3800 && path.starts_with('-')) {
        path += "/" + std::string(200, 'x');
    }
    CHECK(run("STEPPROF_OUTPUT='" + path + "' subject closes_descriptors").err.empty());
    CHECK(rows("report './" + path + "'").at("work")["calls"] == 7);
}

TEST_CASE_METHOD(Shell, "dumps and reads need no locks and mind no reader") {
    prelude = "export LD_PRELOAD=$PROGRAMS/libno-locks.so; ";
    Background subject = start("STEPPROF_OUTPUT=run STEPPROF_EVERY=20ms subject paused 3");
    subject.wait_for_output("ready");
    eventually([&] { return attempt("ls run/open.*").status == 0; });
    CHECK(attempt("flock run/interval-000000.* true").status != 0);
    CHECK(calls() == "work=1");

    prelude = "";
    Background reader = start("sh -c 'exec 3<$(echo run/open.*) 4<$(echo run/interval-*) && flock "
                              "3 && flock 4 && echo held && exec sleep 60'");
    reader.wait_for_output("held");
    run("touch ready dumped flushed");
    CHECK(subject.finish().err.empty());
    CHECK(calls() == "work=4");
}
