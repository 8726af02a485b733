#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

TEST_CASE_METHOD(MpiShell, "a reduction gives every rank the job's spreads and one file a step") {
    ON_EACH_MPI();
    // Six ranks make a tree of three levels.
    CHECK(run("STEPPROF_OUTPUT=run mpirun -n 6 summaries -1").out == "6\n");
    CHECK(run("ls run/summaries").out == "summary-000000.json\nsummary-000001.json\n");
    const Json summary = Json::parse(run("cat run/summaries/summary-000001.json").out);
    CHECK(summary["phase"] == "so\"lve");
    CHECK(summary["step"] == 2);
    const Json& rows = summary["rows"];
    const auto own = std::find_if(rows.begin(), rows.end(), [](const Json& row) {
        return path_of(row) == "main/step/rank 5, path 0";
    });
    REQUIRE(own != rows.end());
    CHECK(((*own)["slowest_rank"] == 5 && (*own)["rank_min_ns"] == 0 && (*own)["calls"] == 1));
    CHECK(pairs() == "0>1 1x 4B, 1>2 1x 4B, 2>3 1x 4B, 3>4 1x 4B, 4>5 1x 4B, 5>0 1x 4B");
}

TEST_CASE_METHOD(MpiShell, "a reduction goes on without the ranks that are not being recorded") {
    ON_EACH_MPI();
    prelude += "export STEPPROF_NODE=n; "; // Its collector then awaits no number of ranks.
    const std::string others = " summaries 0 : -n 2 summaries 0";
    SECTION("one is switched off") {
        CHECK(run("STEPPROF_OUTPUT=run mpirun -n 1 env STEPPROF_ENABLE=0" + others).out == "2\n");
        CHECK_THAT(run("cat run/summaries/summary-000001.json").out, has("\"recorded_ranks\":2"));
    }
    SECTION("one has failed to start") {
        const Result result =
            run("STEPPROF_OUTPUT=run mpirun -n 1 env STEPPROF_OUTPUT=/dev/null/run" + others);
        CHECK(result.out == "2\n");
        CHECK_THAT(result.err, has("is not recorded"));
    }
    SECTION("all are switched off") {
        CHECK(run("STEPPROF_ENABLE=0 mpirun -n 2 summaries -1; ls").out == "0\n");
    }
}

TEST_CASE_METHOD(MpiShell, "a reduction is called from Fortran") {
    ON_EACH_MPI();
    run("LIB=$(dirname $BUILD/lib*/libstepprof.so); $MPIF90 -std=f2008 -o app "
        "$SOURCE/include/stepprof/stepprof.f90 $SOURCE/include/stepprof/stepprof_mpi.f90 "
        "$HERE/programs/summary.f90 -L$LIB -Wl,-rpath,$LIB,--no-as-needed -lstepprof-$ABI "
        "-lstepprof");
    CHECK(run("STEPPROF_OUTPUT=run mpirun -n 2 ./app; ls run/summaries").out ==
          "solve 0 2 1 1 0\nsummary-000000.json\n");
}

TEST_CASE_METHOD(MpiShell, "the balancing example has one result, and builds without stepprof") {
    use(built_abis().front());
    const std::string balanced = run("STEPPROF_OUTPUT=run mpirun -n 2 tasks 3").out;
    CHECK_THAT(balanced, has("step 3: rank "));
    const std::string plain = run("$MPICC -O2 -std=c99 -Wall -Wextra -Werror -DSTEPPROF_DISABLE "
                                  "-I$SOURCE/include -o plain "
                                  "$SOURCE/examples/tasks/tasks.c && mpirun -n 2 ./plain 3")
                                  .out;
    CHECK(plain.starts_with("checksum "));
    CHECK(balanced.ends_with(plain));
}

TEST_CASE_METHOD(MpiShell, "a summary has the names of compiled functions") {
    use(built_abis().front());
    const std::string name = "work" + std::string(150, 'k'); // It takes two answers.
    run("LIB=$(dirname $BUILD/lib*/libstepprof.so); "
        "sed '/STEPPROF_FUNCTION/d; s/work/" +
        name +
        "/' $SOURCE/examples/tasks/tasks.c >app.c && "
        "stepprof cc -- $MPICC -O1 -fno-inline -I$SOURCE/include -o app app.c -L$LIB "
        "-Wl,-rpath,$LIB "
        "-lstepprof-$ABI && STEPPROF_OUTPUT=run mpirun -n 2 ./app 1");
    CHECK_THAT(run("cat run/summaries/*").out, has("[\"main\",\"" + name + "\"],\"calls\":2,"));
}

TEST_CASE_METHOD(MpiShell, "a reduced run keeps the totals of its messages and not their peers") {
    use(built_abis().front());
    run("stepprof run -o whole -- mpirun -n 3 unmodified ring 4 && "
        "stepprof run -o run --reduce nodes -- mpirun -n 3 unmodified ring 4");
    REQUIRE(!json("comm whole")["sizes"].empty());
    CHECK(json("comm run")["sizes"] == json("comm whole")["sizes"]);
    CHECK(pairs().empty());
    CHECK_THAT(run("stepprof comm run").out, has("does not keep to whom"));
}
