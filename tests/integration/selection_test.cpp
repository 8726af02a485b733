// What is kept of a run, and how: the selection, the budget, sampling and resident memory.

#include "tests/support/shell.hpp"

using namespace stepprof::test;

TEST_CASE_METHOD(Shell, "regions are chosen by name and file and category") {
    const auto [variable, expected] = GENERATE(table<const char*, const char*>({
        {"STEPPROF_EXCLUDE_NAME=main", "sweep=4"},
        {"STEPPROF_INCLUDE_NAME='ma*,other'", "main=1"},
        {"STEPPROF_INCLUDE_FILE=programs/region_scenarios.cpp", "main=1 main/sweep=4"},
        {"STEPPROF_EXCLUDE_FILE='*_scenarios.cpp'", ""},
        {"STEPPROF_INCLUDE_CATEGORY=mpi,io", ""},
    }));
    CHECK(record("steps 2", variable).err.empty());
    CHECK(calls() == expected);
}

TEST_CASE_METHOD(Shell, "a selection file chooses the steps that are kept") {
    here.write("rules.toml", "steps = '2:3'\n[exclude]\nname = ['main']\n");
    record("steps 4", "STEPPROF_SELECT=rules.toml");
    CHECK(calls() == "sweep=4");
    CHECK(json("report run --by interval")["memory"].size() == 2);
    CHECK(json("info run")["state"] == "complete");
    CHECK(json_lines(run("stepprof watch run --format json").out).size() == 6);
}

TEST_CASE_METHOD(Shell, "a run of which nothing is kept says why") {
    record("steps 1", GENERATE("STEPPROF_RANKS=1-", "STEPPROF_WINDOW=1h:"));
    CHECK_THAT(attempt("stepprof report run").err, has("have left everything out"));
}

TEST_CASE_METHOD(Shell, "a bad selection file stops a launch and is ignored by a linked program") {
    here.write("rules.toml", "[exclude]\nname = ['sweep']\nfile = 1.5\n");
    const Result refused = attempt("stepprof run --select rules.toml -- subject steps 1");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("rules.toml: line 3"));
    CHECK_THAT(record("steps 1", "STEPPROF_SELECT=rules.toml").err, has("rules.toml: line 3"));
    CHECK(calls() == "main=1 main/sweep=2");
}

TEST_CASE_METHOD(Shell, "a budget keeps counts exact and marks times as estimates") {
    const bool budgeted = GENERATE(true, false);
    record("hot 500000", budgeted ? "STEPPROF_BUDGET=2%" : "");
    const auto flat = rows("report run");
    const Json& work = flat.at("work");
    CHECK(work["calls"] == 1'000'000);
    CHECK(work["estimated"] == budgeted);
    CHECK((work["inclusive_error_ns"] > 0) == budgeted);
    CHECK(work["longest_ns"].is_null() == budgeted);
    CHECK(run("$PYTHON $SOURCE/tests/integration/undocumented_names.py run").out.empty());
}

TEST_CASE_METHOD(Shell, "a proposed selection leaves a hot region out of the next run") {
    run("STEPPROF_OUTPUT=first subject hot 20000");
    CHECK_THAT(run("stepprof select first --max-mean 1s -o hot.toml").err,
               has("saves 40,000 of 40,000 calls"));
    CHECK(json("select first --max-mean 1s")["saved_ns"] > 0);
    CHECK(json("select first --max-mean 1s --min-calls 40001")["rows"].empty());
    record("swelling", "STEPPROF_SELECT=hot.toml");
    CHECK(calls().empty());
}

TEST_CASE_METHOD(Shell, "sampling finds the functions of each interval on any thread") {
    const std::string err = record("spinning", "STEPPROF_SAMPLE=1 STEPPROF_SAMPLE_RATE=1000").err;
    if (err.find("perf_event_open fails") != std::string::npos) {
        SKIP_TEST(err);
    }
    for (const std::string phase : {"first", "second"}) {
        const auto flat = rows("report run --flat --phase " + phase);
        const Json& row = flat.at("(anonymous namespace)::spin_" + phase + "()");
        CHECK(row["estimated"] == true);
        CHECK(row["calls"].is_null());
        CHECK(row["exclusive_ns"] == 1'000'000 * row["hits"].get<std::int64_t>());
        CHECK(row["hits"] > 10);
        CHECK_FALSE(flat.contains(phase == "first" ? "(anonymous namespace)::spin_second()"
                                                   : "(anonymous namespace)::spin_first()"));
    }
    CHECK_THAT(run("stepprof diff run run").err, has("sampled functions are left out"));

    // As in a report, the page gives each its share of the sampled time.
    const Json page = Json::parse(
        run(R"(stepprof view run -o - | sed -n 's|.* id="data">\(.*\)</script>$|\1|p')").out);
    double shares = 0;
    for (const Json& row : page["runs"][0]["flat"]["rows"]) {
        shares += row.value("estimated", false) ? row["share"].get<double>() : 0;
    }
    CHECK(std::abs(shares - 1) < 1e-6);
    CHECK(run("$PYTHON $SOURCE/tests/integration/undocumented_names.py run").out.empty());
}

TEST_CASE_METHOD(Shell, "where the kernel forbids sampling the run says so and goes on") {
    CHECK_THAT(record("confined").err,
               has("perf_event_open fails: Permission denied") && has("perf_event_paranoid"));
    CHECK(calls() == "work=3");
    CHECK(json("info run")["warnings"].size() == 1);
}

TEST_CASE_METHOD(Shell, "each interval has the resident memory at its end") {
    record("swelling");
    const Json memory = json("report run --by interval")["memory"];
    REQUIRE(memory.size() == 3);
    const auto bytes = [&](std::size_t interval) {
        return memory[interval]["resident_bytes"].get<std::int64_t>();
    };
    CHECK(bytes(1) - bytes(0) > 60'000'000);
    CHECK(bytes(1) - bytes(2) > 60'000'000);
}
