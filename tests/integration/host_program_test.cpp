// What programs do that the sanitizers' own runtimes would get in the way of.

#include "tests/support/shell.hpp"

using namespace stepprof::test;

TEST_CASE_METHOD(Shell, "a longjmp past an end is repaired at the next end") {
    CHECK_THAT(record("jumps_past_an_end").err,
               has("'skipped' was still open on thread 0 when 'outer' ended"));
    CHECK(calls() == "after=1 outer=1 outer/skipped=1");
}

TEST_CASE_METHOD(Shell, "a thread that siglongjmp has taken out of an event is reported") {
    record("jumps_out_of_an_event", GENERATE("", "STEPPROF_CLOCK=monotonic"));
    CHECK_THAT(json("info run")["warnings"].dump(), has("thread 0 never came out of an event"));
    CHECK(json("info run")["state"] == "complete");
}

TEST_CASE_METHOD(Shell, "a program keeps its handlers and the status that they give") {
    CHECK(attempt("STEPPROF_OUTPUT=run subject own_handlers").status == 42);
    CHECK(final_info()["intervals"] == 2);
    CHECK(calls() == "work=3");
}

TEST_CASE_METHOD(Shell, "a program may fork and exec and call system while a thread records") {
    const Result result = run("stepprof run -o run -- subject forks_while_busy");
    std::int64_t busy = 0;
    const auto flat = rows("report run --flat");
    for (const auto& [name, row] : flat) {
        busy += name.starts_with("busy ") ? row["calls"].get<std::int64_t>() : 0;
    }
    CHECK(std::to_string(busy) == result.out);
    CHECK(flat.at("work")["calls"] == 101);
    CHECK(flat.at("may_throw")["calls"] == 2);
    CHECK(json("info run")["processes"] == 12);
    CHECK(json("info run")["state"] == "complete");
}

TEST_CASE_METHOD(Shell, "a program that adopts orphans does not adopt the collector") {
    record("adopts_orphans");
    CHECK(calls() == "work=1");
}

TEST_CASE_METHOD(Shell, "the regions of unloaded plugins keep their own names") {
    record("plugin", "LD_LIBRARY_PATH=$PROGRAMS");
    CHECK(calls("--phase unloaded") == "one=1 two=1");
}

TEST_CASE_METHOD(Shell, "ended threads give back their memory and descriptors") {
    record("thread_churn 1000", "STEPPROF_COUNTERS=perf::TASK-CLOCK");
    CHECK(calls() == "work=1000");
}

TEST_CASE_METHOD(Shell, "a clock that leaps or steps back gives no wrapped or negative time") {
    run("STEPPROF_OUTPUT=run STEPPROF_CLOCK=monotonic odd-clock");
    const auto found = rows("report run");
    CHECK(found.at("main/long")["exclusive_ns"] >= 5'000'000'000);
    CHECK(found.at("main/backwards")["exclusive_ns"] >= 0);
    CHECK(found.at("main")["inclusive_ns"] == found.at("main")["longest_ns"]);
    const Json info = json("info run");
    CHECK(info["clock"] == "monotonic");
    CHECK(info["warnings"].empty());
}

TEST_CASE_METHOD(Shell, "a count of calls passes 32 bits") {
    record("counts_past_32_bits");
    CHECK(calls() == "work=4294967301");
}

TEST_CASE_METHOD(Shell, "a locale with a decimal comma changes no file and no report") {
    if (attempt("localedef -i de_DE -f ISO-8859-1 ./comma").status != 0) {
        SKIP_TEST("localedef has no definition of de_DE");
    }
    const std::string german = "LOCPATH=$PWD LC_ALL=comma ";
    CHECK(record("localised", german + "STEPPROF_EVERY=0.01s").out == "0,5");
    CHECK(json("report run")["values"].at(0)["sum"] == 1234.5);
    CHECK(json("info run")["every_ns"] == 10'000'000);
    for (const std::string format : {"csv", "json", "table"}) {
        const std::string report = "stepprof report run --by interval --format " + format;
        CHECK(run(german + report).out == run("LC_ALL=C " + report).out);
    }
}

TEST_CASE_METHOD(Shell, "a program's own HDF5 and PAPI work as they do unprofiled") {
    if (attempt("command -v own-libraries").status != 0) {
        SKIP_TEST("this build has no PAPI");
    }
    const std::string unprofiled = run("STEPPROF_ENABLE=0 own-libraries").out;
    CHECK_THAT(unprofiled, has("read 42"));
    CHECK(run("STEPPROF_OUTPUT=run own-libraries").out == unprofiled);
    CHECK(rows("report run").at("after")["calls"] == 1);

    const Result both =
        run("STEPPROF_OUTPUT=both STEPPROF_COUNTERS=perf::TASK-CLOCK own-libraries");
    CHECK_THAT(both.out, has("read 42"));
    CHECK(rows("report both").at("after")["counters"].at("perf::TASK-CLOCK").is_null());
    CHECK(json("info both")["state"] == "complete");
}
