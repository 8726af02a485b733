#include "tests/support/shell.hpp"

#include <set>

using namespace stepprof::test;

namespace {

struct Comparing : Shell {
    /// A set of repeats with fixed times, as TAU's files.
    void write_set(const std::string& name, const std::vector<int>& times) const {
        for (const int time : times) {
            const std::string figures = std::to_string(time) + " " + std::to_string(time);
            here.write(std::filesystem::path{name} / figures / "profile.0.0.0",
                       "1 templated_functions\n#\n\"a<&>\" 1 0 " + figures + " 0\n0 aggregates\n");
        }
    }

    /// The words of an SVG file, which has to be well formed.
    [[nodiscard]] std::string words_of(const std::string& file) const {
        return run("$PYTHON -c 'import sys, xml.etree.ElementTree as xml; "
                   "print(*xml.parse(sys.argv[1]).getroot().itertext())' " +
                   file)
            .out;
    }
};

} // namespace

TEST_CASE_METHOD(Comparing, "a gate exits with 0 or 1 or 3 and a plain diff always with 0") {
    write_set("base", {1000, 1001, 1002, 1003, 1004, 1005});
    write_set("same", {999, 1002, 1003, 1004, 1006, 1007});
    write_set("slow", {1100, 1101, 1102, 1103, 1104, 1105});
    write_set("noisy", {800, 900, 1000, 1100, 1200, 1300});
    for (const auto& [after, status, word] :
         {std::tuple{"same", 0, "PASS"},
          {"slow", 1, "FAIL: more than 5% slower: a<&> (+10.0%)"},
          {"noisy", 3, "repeats a side would settle it"},
          {"slow/1100*", 3, "too few runs"}}) {
        const std::string command = std::string{"COLUMNS=200 stepprof diff base/ "} + after;
        const Result result = attempt(command + " --fail-above 5%");
        CHECK(result.status == status);
        CHECK_THAT(result.out, has(word));
        CHECK(attempt(command + " --fail-above 5% --format markdown").status == status);
        CHECK(attempt(command).status == 0);
    }
    const Json row = json("diff base slow --fail-above 20% --plot diff.svg")["rows"].at(0);
    CHECK(Json{row["verdict"], row["gate"], row["changed"]} == Json{"slower", "pass", "per call"});
    CHECK(row["effect_low"] < row["effect"]);
    CHECK(row["effect"] < row["effect_bound"]);
    CHECK(row["effect_bound"] <= row["effect_high"]);
    CHECK_THAT(words_of("diff.svg"), has("a<&>"));
}

TEST_CASE_METHOD(Comparing, "diff launches two variants in turns and names the slower region") {
    const Result result = attempt(
        "stepprof diff --launch --repeat 6 -o both --fail-above 5% --format json "
        "'printf a >>order; subject steps 1' 'printf b >>order; echo noise; subject steps 20'");
    CHECK(result.status == 1);
    CHECK(run("cat order").out == "abbaabbaabba");
    const Json diff = Json::parse(result.out);
    CHECK(Json{path_of(diff["rows"].at(0)), diff["rows"][0]["changed"]} ==
          Json{"main/sweep", "calls"});
    CHECK(diff["metadata"].at(0)["key"] == "command");
    CHECK(json("diff both/before both/after")["rows"][0]["effect"] == diff["rows"][0]["effect"]);

    const Result failed =
        attempt("stepprof diff --launch 'subject steps 1' 'subject exits_inside 3'");
    CHECK(failed.status == 2);
    CHECK_THAT(failed.err, has("subject exits_inside 3 ended with status 3; its output is in "));

    CHECK_THAT(
        attempt(
            "stepprof diff --launch -o early --counter NO_SUCH 'subject steps 1' 'subject steps 1'")
            .err,
        has("'NO_SUCH' was not measured"));
    CHECK(run("ls -d early/*/*/").out == "early/before/run-001/\n");
}

TEST_CASE_METHOD(Comparing, "speedup sweeps a command over a list") {
    const Json result = json("speedup --sweep 2,1 --repeat 2 -o sweep --over size --weak --by "
                             "phase --plot sweep.svg 'subject steps {p}'");
    CHECK(result["runs"].at(1)["workers"] == 2);
    CHECK(result["runs"][1]["repeats"] == 2);
    CHECK(rows("report sweep/p-2/run-002").at("main/sweep")["calls"] == 4);
    CHECK(json("speedup sweep --over size --weak --by phase") == result);
    CHECK_THAT(words_of("sweep.svg"), has("phase solve"));
}

TEST_CASE_METHOD(Comparing, "changes finds the step at which a real program slowed down") {
    record("slower_from 12");
    const Json row = json("changes run --min-change 500% --plot steps.svg")["rows"].at(0);
    CHECK(Json{path_of(row), row["kind"], row["step"]} == Json{"forces", "shift", 12});
    CHECK_THAT(words_of("steps.svg"), has("slower from step 12"));
}

TEST_CASE_METHOD(Comparing,
                 "a recorded run comes back from TAU's format with every count and time") {
    record(GENERATE("steps 2", "odd_names", "recursion 3", "forks", "page_faults"),
           "STEPPROF_COUNTERS=perf::PAGE-FAULTS");
    run("stepprof export run --to tau -o tau");
    const auto figures = [this](const std::string& path) {
        std::set<Json> found;
        const Json report = json("report --by process,thread " + path);
        for (const Json& row : report["rows"]) {
            found.insert(Json{row["process"], row["thread"], row["path"], row["calls"],
                              row["inclusive_ns"], row["exclusive_ns"], row["counters"]});
        }
        return found;
    };
    CHECK(figures("tau/") == figures("run"));
    CHECK(attempt("stepprof export run --to tau -o tau").status == 2);
}

TEST_CASE_METHOD(Comparing, "folded stacks go to a file or to standard output") {
    record("steps 2");
    const std::string stacks = run("stepprof export run --to folded -o -").out;
    CHECK_THAT(stacks, has("\nmain;sweep " +
                           rows("report run").at("main/sweep")["exclusive_ns"].dump() + "\n"));
    CHECK(run("stepprof export run --to folded -o stacks && cat stacks").out == stacks);
}

TEST_CASE_METHOD(Shell, "efficiency warns of several ranks whose MPI calls are not recorded") {
    run("for rank in 0 1; do STEPPROF_OUTPUT=job STEPPROF_RUN_ID=job PMI_SIZE=2 PMI_RANK=$rank "
        "subject steps 1 & done; wait");
    CHECK_THAT(run("stepprof efficiency job").err, has("job has no MPI calls"));

    record("steps 1");
    CHECK(run("stepprof efficiency run").err.empty());
    here.write("mpi.json", R"([{"path": "solve", "time": 5, "rank": 0},
                               {"path": "MPI_Recv", "time": 5, "rank": 1}])");
    CHECK(run("stepprof efficiency mpi.json").err.empty());
}
