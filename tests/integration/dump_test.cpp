#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

/// The calls, exclusive time and extremes of each path, over all rows.
std::map<std::string, std::array<std::int64_t, 3>> totals(const Json& report) {
    std::map<std::string, std::array<std::int64_t, 3>> sums;
    for (const Json& row : report["rows"]) {
        auto& [calls, time, longest] = sums[path_of(row)];
        calls += row["calls"].get<std::int64_t>();
        time += row["exclusive_ns"].get<std::int64_t>();
        longest = std::max(longest,
                           row["longest_ns"].is_null() ? 0 : row["longest_ns"].get<std::int64_t>());
    }
    return sums;
}

} // namespace

TEST_CASE_METHOD(Shell, "each dump ends an interval and labels it") {
    record("steps 2");
    std::vector<Json> found;
    const Json report = json("report run --by interval");
    for (const Json& row : report["rows"]) {
        if (path_of(row) == "main") {
            found.push_back({row["interval"], row["phase"], row["step"], row["calls"],
                             row["longest_ns"].is_null()});
        }
    }
    CHECK(Json(found) == Json::parse(R"([[0, "setup", 0, 1, true], [1, "solve", 1, 0, true],
                                         [2, "solve", 2, 0, true], [3, null, null, 0, false]])"));
    CHECK(report["values"].at(1) == Json::parse(R"({"interval": 2, "phase": "solve", "step": 2,
        "name": "residual", "count": 2, "sum": 3.5, "min": 1.5, "max": 2, "last": 1.5})"));

    const Json main = rows("report run").at("main");
    CHECK(main["inclusive_ns"] == main["longest_ns"]);
    CHECK(json("info run")["intervals"] == 4);
}

TEST_CASE_METHOD(Shell, "a thousand quick dumps are exact and a polling reader sees whole files") {
    Background reader = start("$PYTHON $SOURCE/tests/integration/poll_files.py run 1001");
    reader.wait_for_output("polling");
    record("quick_dumps 1000");

    std::string expected = "polling\n";
    for (int step = 0; step < 1000; ++step) {
        expected += std::to_string(3 * (step % 7 + 1)) + " ";
    }
    const Result result = reader.finish();
    CHECK(result.err.empty());
    CHECK(result.out == expected + "0\n");
}

TEST_CASE_METHOD(Shell, "ticks and intervals each add up to the run") {
    record("steps 20", "STEPPROF_EVERY=30ms");
    const auto whole = totals(json("report run"));
    CHECK(totals(json("report run --by tick")) == whole);
    CHECK(totals(json("report run --by interval,thread")) == whole);

    std::int64_t time = 0;
    for (const auto& [path, sums] : whole) {
        time += sums[1];
    }
    const Json info = json("info run");
    CHECK(info["elapsed_ns"] == time);
    CHECK(info["ticks"] >= 13);
    CHECK(run("ls run | grep -c ^open; true").out == "0\n");
}

TEST_CASE_METHOD(Shell, "a run can be read while it goes on") {
    Background subject = start("STEPPROF_OUTPUT=run subject stuck");
    subject.wait_for_output("ready");
    eventually([&] {
        return !json("info run")["open_regions"].empty() &&
               calls() == "helper=1 main=1 main/waiting=1 main/work=12";
    });
    const Json info = json("info run");
    CHECK(info["state"] == "running");
    CHECK(info["intervals"] == 1);

    here.write("ready");
    CHECK(subject.finish().status == 0);
    CHECK(json("info run")["state"] == "complete");
    CHECK(collector_of("run") == 0);
}

TEST_CASE_METHOD(Shell, "a flush returns once the file is there") {
    Background subject = start("STEPPROF_OUTPUT=run subject paused 0");
    subject.wait_for_output("ready");
    CHECK(calls("--phase first") == "work=1");
}

TEST_CASE_METHOD(Shell, "a program with no dump call is cut after a region") {
    record("undumped 7", "STEPPROF_DUMP_AFTER=step STEPPROF_DUMP_STRIDE=3");
    Json found;
    const Json report = json("report run --by interval");
    for (const Json& row : report["rows"]) {
        if (path_of(row) == "step/sweep") {
            found.push_back({row["phase"], row["step"], row["calls"]});
        }
    }
    CHECK(found == Json::parse(R"([["step", 3, 6], ["step", 6, 6], [null, null, 2]])"));
    CHECK_THAT(record("undumped 1", "STEPPROF_DUMP_AFTER=stpe").err, has("no region 'stpe'"));
}
