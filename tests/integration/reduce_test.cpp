#include "tests/support/shell.hpp"

#include <csignal>
#include <list>

using namespace stepprof::test;

namespace {

struct ReducedShell : Shell {
    static std::string as_rank(const std::string& rank, const std::string& reduction) {
        return "PMI_RANK=" + rank + " PMI_SIZE=3 MPI_LOCALNRANKS=3 STEPPROF_RUN_ID=job " +
               "STEPPROF_OUTPUT=run STEPPROF_REDUCE=" + reduction + " ";
    }

    void record_job(const std::string& reduction) const {
        run("for rank in 0 1 2; do " + as_rank("$rank", reduction) +
            "subject steps 3 & done; wait");
    }
};

} // namespace

TEST_CASE_METHOD(ReducedShell, "on node statistics each command answers or says what it lacks") {
    record_job("nodes");
    CHECK(json("info run")["reduced"]["kind"] == "nodes");
    CHECK(json("info run")["state"] == "complete");
    CHECK(rows("report run").at("main/sweep")["rank_max_ns"] > 0);
    CHECK(rows("report run --phase solve").at("main/sweep")["rank_max_ns"].is_null());
    for (const std::string command :
         {"report run", "report run --flat --by phase", "watch run", "diff run run", "comm run",
          "export run --to folded -o -", "report run --ranks 0-2"}) {
        CAPTURE(command);
        CHECK_THAT(run("stepprof " + command).err, has("totals are exact"));
    }
    CHECK_THAT(run("stepprof view run -o -").out, has("reduced to each node's statistics"));
    for (const std::string command :
         {"report run --by rank", "report run --ranks 1", "changes run --ranks 1", "efficiency run",
          "clusters run", "export run --to tau -o tau", "contract learn run -o terms.toml",
          "comm run --ranks 1"}) {
        CAPTURE(command);
        const Result result = attempt("stepprof " + command);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, has("--reduce"));
    }
}

TEST_CASE_METHOD(ReducedShell, "a reduced run is the same once it is packed") {
    record_job(GENERATE("nodes", "classes STEPPROF_REDUCE_TOLERANCE=100%"));
    run("stepprof pack run -o run.h5");
    CHECK(json("info run.h5")["reduced"]["ranks_per_pool"] > 1);
    for (const std::string options : {"", " --by interval", " --flat --steps 2"}) {
        CHECK(json("report run.h5" + options) == json("report run" + options));
    }
}

TEST_CASE_METHOD(ReducedShell, "h5py gets the totals of a reduced run from its samples alone") {
    record_job(GENERATE("nodes", "classes STEPPROF_REDUCE_TOLERANCE=100%"));
    CHECK(json("info run")["reduced"]["ranks_per_pool"] > 1);
    std::int64_t time = 0;
    for (const auto& [path, row] : rows("report run")) {
        time += row["exclusive_ns"].get<std::int64_t>();
    }
    CHECK(run("$PYTHON -c 'import glob, h5py; print(sum(h5py.File(name)[\"samples\"]"
              "[\"exclusive_ns\"].sum() for name in glob.glob(\"run/*.h5\")))'")
              .out == std::to_string(time) + "\n");
    CHECK(run("$PYTHON $SOURCE/tests/integration/undocumented_names.py run").out.empty());

    const Result gap = attempt("rm run/interval-000001.*; stepprof report run");
    CHECK(gap.status == 2);
    CHECK_THAT(gap.err, has("interval 1 of ranks 0-2 is missing"));
}

TEST_CASE_METHOD(ReducedShell, "a reduced run keeps exact totals when its collector is killed") {
    const std::string reduction = GENERATE("nodes", "classes");
    std::list<Background> ranks;
    for (const int rank : {0, 1, 2}) {
        ranks.emplace_back("exec env STEPPROF_EVERY=20ms " +
                               as_rank(std::to_string(rank), reduction) + "subject paused 5",
                           here.path());
    }
    for (const std::string pause : {"ready", "dumped", "flushed"}) {
        for (const Background& rank : ranks) {
            rank.wait_for_output(pause);
        }
        if (pause == "ready") {
            signal_collector(SIGKILL);
        }
        here.write(pause);
    }
    for (Background& rank : ranks) {
        CHECK(rank.finish().status == 0);
    }
    CHECK(calls() == "work=18");
    CHECK(json("report run")["values"].at(0)["sum"] == 45);
    CHECK(final_info()["state"] == "complete");
    CHECK_THAT(json("info run")["warnings"].dump(), has("known only for the whole node"));
    int ticked = 0;
    const Json ticks = json("report run --by tick");
    for (const Json& row : ticks["rows"]) {
        ticked += row["calls"].get<int>();
    }
    CHECK(ticked == 18);
}
