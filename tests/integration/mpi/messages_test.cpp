#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

TEST_CASE_METHOD(MpiShell, "arguments that MPI ignores are never inspected") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 2 linked ignored_arguments");
    CHECK(messages().empty());
    CHECK(sizes("0") == Json{{"MPI_Allgather", 16},
                             {"MPI_Alltoallv", 16},
                             {"MPI_Alltoallw", 16},
                             {"MPI_Gatherv", 24},
                             {"MPI_Scatter", 32},
                             {"MPI_Scatterv", 24}});
    CHECK(sizes("1") == Json{{"MPI_Allgather", 16},
                             {"MPI_Alltoallv", 16},
                             {"MPI_Alltoallw", 16},
                             {"MPI_Gatherv", 16},
                             {"MPI_Scatter", 16},
                             {"MPI_Scatterv", 16}});
    CHECK(rows("report run").at("MPI_Ssend")["calls"] == 2);
}

TEST_CASE_METHOD(MpiShell, "a receive has its true peer and size and counts once across a dump") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 2 linked statuses 3");
    CHECK(messages() == "MPI_Send 1>0 2x 16B, across 0<1 1x 8B, ignored 0<1 1x 8B, persistent 0<1 "
                        "3x 24B, persistent 1>0 3x 24B");
    CHECK(pairs() == "1>0 5x 40B");
    CHECK(json("comm run --steps 3:3")["rows"].at(0)["messages"] == 1);
}

TEST_CASE_METHOD(MpiShell, "every way to complete a receive counts it") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 1 linked completions");
    std::vector<std::string> expected;
    for (const std::string way :
         {"matched", "test", "testall", "testany", "testsome", "waitall", "waitany", "waitsome"}) {
        expected.insert(expected.end(), {way + " 0<0 2x 21B", way + " 0>0 2x 21B"});
    }
    CHECK(messages() == stepprof::joined(expected, ", "));
    CHECK(json("comm run")["sizes"] == Json::parse(R"([
        {"messages": 8, "bytes": 8, "min_bytes": 1, "max_bytes": 1},
        {"messages": 8, "bytes": 160, "min_bytes": 16, "max_bytes": 31}])"));
}

TEST_CASE_METHOD(MpiShell, "a wait that fails counts nothing and loses no receive that is left") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 2 linked failed_waits");
    CHECK(messages() == "MPI_Send 1>0 2x 11B, MPI_Wait 0<1 1x 3B");
}

TEST_CASE_METHOD(MpiShell, "a send is not taken for the receive that has just had its handle") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 1 linked reused_handle");
    CHECK(messages() == "MPI_Send 0>0 1x 5B, MPI_Waitall 0<0 2x 7B, MPI_Waitall 0>0 1x 2B");
}

TEST_CASE_METHOD(MpiShell,
                 "peers are world ranks in every communicator and derived types have their size") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 3 linked communicators");
    CHECK(messages() == "inter 0>2 1x 48B, inter 2<0 1x 48B, reversed 1<2 1x 5B, reversed 2>1 1x "
                        "5B, rotated 1>2 1x 5B, rotated 2<1 1x 5B");
    CHECK(sizes("0-1")["MPI_Gather"] == 8);
    CHECK_FALSE(sizes("2").contains("MPI_Gather"));
}

TEST_CASE_METHOD(MpiShell, "threads that are in MPI at once lose no message") {
    ON_EACH_MPI();
    run("STEPPROF_OUTPUT=run mpirun -n 1 linked threads 2000");
    CHECK(messages() == "MPI_Isend 0>0 8000x 20000B, MPI_Waitall 0<0 8000x 20000B");
}

TEST_CASE_METHOD(MpiShell, "one-sided calls and MPI-IO have their sizes and categories") {
    ON_EACH_MPI();
    run("OMPI_MCA_osc=pt2pt stepprof run -o run -- mpirun -n 2 unmodified windows_and_files 5");
    CHECK(sizes("0") ==
          Json{{"MPI_File_write_at_all", 16}, {"MPI_Ineighbor_allgather", 8}, {"MPI_Put", 12}});
    here.write("categories.py", R"(
import glob, h5py
for path in h5py.File(min(glob.glob("run/*.h5")))["paths"][:]:
    print(path["name"].decode(), path["category"].decode())
)");
    CHECK_THAT(run("$PYTHON categories.py").out,
               has("MPI_Win_fence mpi-one-sided\n") && has("MPI_File_open io\n") &&
                   has("MPI_Init mpi-startup\n") && has("MPI_Cart_create mpi-collective\n") &&
                   has("MPI_Wait mpi-p2p\n"));
}

TEST_CASE_METHOD(MpiShell, "combined and large-count routines count both messages") {
    ON_EACH_MPI();
    run("stepprof run -o run -- mpirun -n 2 unmodified newer_routines");
    CHECK(pairs() == "0>1 2x 23B, 1>0 2x 23B");
    CHECK_THAT(messages(), has("MPI_Sendrecv 0<1 1x 11B"));
    if (rows("report run").contains("MPI_Bcast_init")) {
        CHECK(sizes("0") == Json{{"MPI_Isendrecv", 24}, {"MPI_Sendrecv", 22}, {"MPI_Start", 15}});
    }
}

TEST_CASE_METHOD(MpiShell, "a call site has its function and line") {
    ON_EACH_MPI();
    const std::string program = GENERATE("unmodified", "linked");
    run("stepprof run -o run -- mpirun -n 2 " + program + " ring 3");
    const Json sites = json("comm run")["sites"];
    const auto site = std::find_if(sites.begin(), sites.end(),
                                   [](const Json& each) { return each["call"] == "MPI_Sendrecv"; });
    REQUIRE(site != sites.end());
    CHECK_THAT(site->at("module").get<std::string>(), has("/" + program));
    CHECK(Json{site->at("calls"), site->at("bytes")} == Json{6, 96});
    CHECK(site->at("time_ns") == rows("report run --flat").at("MPI_Sendrecv")["inclusive_ns"]);
    CHECK(site->at("shortest_ns") == rows("report run --flat").at("MPI_Sendrecv")["shortest_ns"]);
    CHECK(site->at("function") == "pass_round");
    CHECK_THAT(site->at("file").get<std::string>(), has("jobs.c"));
    CHECK_THAT(run("sed -n " + site->at("line").dump() + "p $HERE/programs/jobs.c").out,
               has("MPI_Sendrecv("));
}

TEST_CASE_METHOD(MpiShell, "the table of calls knows every routine of the installed header") {
    ON_EACH_MPI();
    CHECK(run("cat $BUILD/pmpi/$ABI/unlisted.txt").out.empty());
    const std::string exported = run("nm -D --defined-only $BUILD/lib*/libstepprof-$ABI.so").out;
    for (const std::string name :
         {"MPI_Ibsend", "MPI_Iexscan", "MPI_Comm_spawn", "MPI_Win_lock_all",
          "MPI_File_iread_at_all", "mpi_rput_", "mpi_cart_sub_f08_"}) {
        CHECK_THAT(exported, has(" " + name + "\n"));
    }
}
