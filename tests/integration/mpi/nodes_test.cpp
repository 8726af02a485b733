#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

namespace {

/// Two ranks on each of these nodes, which have collectors of their own.
std::string on_nodes(const std::vector<std::string>& nodes, const std::string& program) {
    std::vector<std::string> groups;
    groups.reserve(nodes.size());
    for (const std::string& node : nodes) {
        groups.push_back(
            std::string{"-n 2 env STEPPROF_NODE="}.append(node).append(" ").append(program));
    }
    return "mpirun " + stepprof::joined(groups, " : ");
}

} // namespace

TEST_CASE_METHOD(MpiShell, "ranks may differ in their regions and in how often they dump") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 3 linked uneven 90");
    CHECK(calls() == "MPI_Finalize=3 MPI_Init=3 a=3 a/extra=1 b=3");
    const auto report = rows("report run");
    const Json& extra = report.at("a/extra");
    CHECK(Json{extra["ranks"], extra["rank_min_ns"], extra["slowest_rank"]} == Json{1, 0, 1});
    CHECK(extra["rank_mean_ns"] == extra["inclusive_ns"].get<std::int64_t>() / 3);
    CHECK(extra["rank_mean_ns"] <= report.at("a")["rank_mean_ns"]);
    CHECK(json_lines(run("stepprof watch run --format json").out).size() == 3);
}

TEST_CASE_METHOD(MpiShell, "64 ranks share their files and give a warning once") {
    ON_EACH_MPI();
    const Result result = run("STEPPROF_OUTPUT=run mpirun -n 64 linked mismatched 20");
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("stepprof: 64 ranks on ") && has("the end of 'never begun'"));
    CHECK(rows("report run").at("work")["calls"] == 64 * 20);
    CHECK_THAT(json("info run")["warnings"].at(0).get<std::string>(), has("ranks 0-63: "));
    // A machine that stalls a rank for seconds adds a file for each interval.
    CHECK(std::stoi(run("ls run | wc -l").out) <= 3 * 21);
}

TEST_CASE_METHOD(MpiShell, "several nodes make one run with a file each per dump") {
    ON_EACH_MPI();
    const std::string outside = GENERATE("STEPPROF_OUTPUT=run ", "stepprof run -o run -- ");
    Background watch = start("stepprof watch run --format json --timeout 60s");
    run(outside + on_nodes({"a", "b"}, "linked ring 2"));
    const Json info = final_info();
    CHECK(Json{info["state"], info["hosts"], info["ranks"]} == Json{"complete", {"a", "b"}, 4});
    CHECK(pairs() == "0>1 2x 16B, 1>2 2x 16B, 2>3 2x 16B, 3>0 2x 16B");
    const auto intervals = json_lines(watch.finish().out);
    REQUIRE(intervals.size() == 3);
    CHECK(intervals[1]["missing_ranks"].empty());
    CHECK(run("ls run/interval-000001.a.h5 run/interval-000001.b.h5").status == 0);
}

TEST_CASE_METHOD(MpiShell, "a node whose clock is ahead has its offset recorded and taken out") {
    ON_EACH_MPI();
    const std::string skewed = "c LD_PRELOAD=$BUILD/tests/integration/mpi/libskewed-clock.so";
    run("STEPPROF_OUTPUT=run " + on_nodes({"a", "b", skewed}, "linked ring 1"));
    const Json info = final_info();
    REQUIRE(info["clock_offsets"].size() == 3);
    for (const Json& clock : info["clock_offsets"]) {
        const std::int64_t truth = clock["host"] == "c" ? 100'000'000'000 : 0;
        CHECK(std::abs(clock["offset_ns"].get<std::int64_t>() - truth) <= clock["error_ns"]);
    }
    CHECK(info["elapsed_ns"] < 90'000'000'000);
}

TEST_CASE_METHOD(MpiShell, "a job in which only some ranks are profiled does not hang") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 1 unmodified ring 2 : -n 1 env STEPPROF_NODE=a linked ring "
        "2 : -n 1 env STEPPROF_NODE=b linked ring 2");
    const Json info = final_info();
    CHECK(info["missing_ranks"] == Json{0});
    CHECK(info["clock_offsets"].size() == 2);
    CHECK(pairs() == "1>2 2x 16B, 2>0 2x 16B");
}

TEST_CASE_METHOD(MpiShell, "watch names the ranks that it waits for when only rank 0 dumps") {
    ON_EACH_MPI();
    Background watch = start("sh -c 'stepprof watch run --timeout 2s --format json 2>&1'");
    Background job = start("STEPPROF_OUTPUT=run " + on_nodes({"a", "b"}, "linked lone_dumper 2"));
    watch.wait_for_output("interval 0 is waiting for ranks 1-3\n");
    watch.wait_for_output(R"("interval":1,)");
    run("touch dumped");
    CHECK(job.finish().status == 0);
    CHECK_THAT(watch.finish().out, has(R"("missing_ranks":[1,2,3])"));
    CHECK(final_info()["state"] == "complete");
}

TEST_CASE_METHOD(MpiShell, "ranks that MPICH starts through several proxies find each other") {
    if (!use("mpich")) {
        SKIP_TEST("there are no wrappers for MPICH");
    }
    for (const char* name : {"run", "run.1"}) {
        run("STEPPROF_OUTPUT=run MPIEXEC_PORT_RANGE=$((20000 + $PPID % 10000)):32000 "
            "UCX_TLS=self,sm "
            "mpirun -launcher fork -hosts localhost,127.0.0.1 -n 2 annotated around_mpi 1");
        CHECK(rows(std::string{"report "} + name).at("main/work")["calls"] == 3);
    }
}

TEST_CASE_METHOD(MpiShell, "the format page names every table and column of an MPI run") {
    use(built_abis().front());
    run("STEPPROF_OUTPUT=run mpirun -n 2 linked ring 1");
    CHECK(run("$PYTHON $SOURCE/tests/integration/undocumented_names.py run").out.empty());
}

TEST_CASE_METHOD(MpiShell, "diff and speedup work over rank counts") {
    use(built_abis().front());
    for (const std::string ranks : {"1", "3"}) {
        CHECK_THAT(run(std::string{"OMP_NUM_THREADS=1 stepprof run -o "}
                           .append(ranks)
                           .append(" -- mpirun -n ")
                           .append(ranks)
                           .append(" heat-mpi --size 40 --steps 1"))
                       .out,
                   has("PASSED"));
    }
    const Json speedup = json("speedup 1 3 --phase solve");
    CHECK(speedup["runs"].at(1)["workers"] == 3);
    const Json halo = rows("report 3 --phase solve").at("advance/cg/halo");
    CHECK(rows("speedup 1 3 --phase solve").at("advance/cg/halo")["elapsed_ns"] ==
          halo["rank_max_ns"]);
    const Json change = rows("diff 1 3 --phase solve").at("advance/cg/halo");
    CHECK(change["after_ns"] == (halo["exclusive_ns"].get<std::int64_t>() + 1) / 3);
}

TEST_CASE_METHOD(MpiShell, "a sweep over ranks shows a straggler that moves") {
    ON_EACH_MPI();
    run("stepprof speedup --sweep 1,2 --repeat 1 -o sweep -- mpirun -n {p} annotated "
        "moving_straggler 6");
    const Json result = json("efficiency sweep/p-2/run-001 --phase solve");
    CHECK(result["interval_balance"].get<double>() < 0.8 * result["load_balance"].get<double>());
    CHECK(result["stragglers"].size() == 2);
}
