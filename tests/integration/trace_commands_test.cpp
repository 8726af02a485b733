// `waits` and `export` on scripted traces.

#include "tests/support/scripted_trace.hpp"
#include "tests/support/shell.hpp"
#include "utils/base/text.hpp"

using namespace stepprof;
using namespace stepprof::test;

namespace {

/// Has a run of three ranks as "run". Rank 1 waits for rank 0 in two files, and rank 2 is not
/// traced.
class ScriptedShell : public Shell {
public:
    ScriptedShell() {
        script.rank(0).enter(0, "odd \"\xff\n").stall(1000, 1500).exit(2000).at_line(9);
        script.rank(0).send(3000, 3100, 1, 7).send(3200, 3300, 2);
        script.rank(0).collective(4000, 5000, "MPI_Bcast", 0);
        script.rank(0, 1).call(10, 20, "task");
        script.rank(1).at_line(4).enter(0, "halo").receive(1000, 3050, 0, 7);
        script.rank(1).cut(3500, {.gap = 100, .lost = 6}).exit(3700);
        script.rank(1).collective(3900, 5000, "MPI_Bcast", 0);
        script.write();
        create_directory_symlink(script.directory.path(), here / "run");
    }

    void check_refused(const std::string& arguments, const std::string& reason) const {
        const Result result = attempt("stepprof " + arguments);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, has(reason));
    }

    ScriptedTrace script{3};
};

} // namespace

TEST_CASE_METHOD(ScriptedShell, "waits gives its rows, and tells what the trace lacks") {
    const Json waits = json("waits run --top 1");
    REQUIRE(waits["rows"].size() == 1);
    Json row = waits["rows"][0];
    CHECK(row["site"]["line"] == 4);
    CHECK(row["cause_site"]["line"] == 9);
    row.erase("site");
    row.erase("cause_site");
    CHECK(row == R"({"kind": "late-sender", "rank": 1, "path": ["halo", "MPI_Recv"],
                     "cause_rank": 0, "cause_path": ["MPI_Send"], "count": 1, "wait_ns": 2000,
                     "longest_ns": 2000, "longest_at_ns": 1000})"_json);
    CHECK(waits["total_wait_ns"] == 2100);

    const Result csv = run("stepprof waits run --ranks 1 --format csv");
    CHECK_THAT(csv.out, has("\nlate-sender,1,halo/MPI_Recv,main,solver.c,4,"));
    CHECK_THAT(csv.err, has("6 events could not be recorded") && has("1 send and 0 receives") &&
                            has("missing from 1 collective call"));
    CHECK(json("waits run --compensate")["rows"][0]["wait_ns"] == 1500);
    CHECK(json("waits run --window 2.9us:")["rows"][0]["wait_ns"] == 100);
    CHECK_THAT(run("stepprof waits run --ranks 0").out, has("No MPI call waited"));
    check_refused("waits run --ranks 2", "none of the selected ranks");
    check_refused("waits run --window 2s:1s", "ends before it begins");
    check_refused("export run --to folded --compensate -o -", "go with --to perfetto");
}

TEST_CASE_METHOD(ScriptedShell, "a damaged trace is refused by name, or read in part") {
    const std::string file = "run/trace/trace-000000.node0.h5";
    here.write("run/trace/.draft-1", "not yet published");
    std::string reason = file + ": ";
    SECTION("cut short") {
        run("truncate -s 900 " + file);
    }
    SECTION("missing") {
        run("rm run/trace/trace-000000.node1.h5");
        reason = "trace-000000.node1.h5: this part of the trace is missing";
    }
    SECTION("copied") {
        run("mv " + file + " run/trace/trace-000000.other.h5");
        reason = "does not hold what its name says";
    }
    SECTION("wrong inside") {
        auto files = script.files();
        SECTION("of another run") {
            files.back().first.header.run = "other";
            reason = "trace-000001.node1.h5: it is of another run";
        }
        SECTION("out of order") {
            files.front().second.events.front().time = 4000;
            reason += "its events are out of order";
        }
        script.write(files);
    }
    check_refused("waits run", reason);
    check_refused("export run --to perfetto -o out.json", "use --skip-damaged");
    CHECK_FALSE(exists(here / "out.json"));
    CHECK(json("waits run --skip-damaged")["summary"]["events"] > 0);
}

TEST_CASE_METHOD(ScriptedShell, "a live run is read as far as its files have appeared") {
    model::CollectorMark::claim(script.directory.path(), "node1", {});
    run("rm run/trace/trace-000000.node1.h5");
    CHECK_THAT(run("stepprof waits run").err, has("still running") && has("2 sends"));
}

TEST_CASE_METHOD(ScriptedShell, "a run without a trace is told how to get one") {
    run("rm -r run/trace");
    check_refused("waits run", "it has no trace; record one with: stepprof run --trace");
}

TEST_CASE_METHOD(ScriptedShell, "the export for Perfetto has tracks, balanced slices and flows") {
    const Json exported = Json::parse(run("stepprof export run --to perfetto -o - ").out);
    CHECK(Json::parse(run("stepprof export run --to perfetto -o t.json && cat t.json").out) ==
          exported);
    std::map<int, std::vector<std::string>> open;
    std::vector<std::string> seen;
    for (const Json& event : exported["traceEvents"]) {
        const std::string phase = event["ph"];
        auto& stack = open[event["tid"].get<int>()];
        if (phase == "M") {
            seen.push_back(event["pid"].dump() + " " + event["args"]["name"].get<std::string>());
        } else if (phase == "B") {
            stack.push_back(event["name"]);
        } else {
            REQUIRE_FALSE(stack.empty());
            if (phase == "E") {
                stack.pop_back();
            } else {
                seen.push_back(phase + event["id"].dump() + " " + stack.back() + " " +
                               event["ts"].dump());
            }
        }
    }
    CHECK(joined(seen, ", ") == "1 rank 0, 1 thread 0, 1 thread 1, 3 rank 1, 3 thread 0, "
                                "s1 MPI_Send 3.0, f1 MPI_Recv 3.05");
    CHECK(open == std::map<int, std::vector<std::string>>{{1, {}}, {2, {}}, {3, {}}});
    const std::string cut = "stepprof export run --to perfetto --ranks 0 --window 1.2us: -o - | ";
    CHECK(run(cut + "grep -c '\"B\"'").out == run(cut + "grep -c '\"E\"'").out);
    check_refused("export run --to perfetto -o none/t.json", "cannot write none/t.json");
    check_refused("export run --to perfetto -o /dev/full", "No space left");
}

TEST_CASE_METHOD(ScriptedShell, "otf2-print takes the export to OTF2") {
    if (attempt("stepprof export run --to otf2 -o out").err.find("without libotf2") !=
        std::string::npos) {
        SKIP_TEST("built without libotf2");
    }
    CHECK(run("otf2-print --silent -Werror out/traces.otf2").err.empty());
    const Result printed = run("otf2-print -A -Werror out/traces.otf2 | tr -s ' '");
    CHECK(printed.err.empty());
    CHECK_THAT(printed.out, !has("INVALID"));
    CHECK_THAT(printed.out, has("MPI_SEND 0 3000 Receiver: 1 (\"thread 0\" <2>), Communicator: "
                                "\"MPI_COMM_WORLD\" <0>, Tag: 7, Length: 8"));
    CHECK_THAT(printed.out, has("MPI_RECV 2 3050 Sender: 0") && has("solver.c:9"));
    CHECK_THAT(printed.out, has("MPI_COLLECTIVE_BEGIN 2 3900") && has("Operation: BCAST"));
    CHECK_THAT(printed.out, has("BUFFER_FLUSH 0 1000 Stop Time: 1500"));
    check_refused("export run --to otf2 -o out", "is not an empty directory");
    check_refused("export run --to otf2 -o /dev/null/out", "cannot write /dev/null/out");
}
