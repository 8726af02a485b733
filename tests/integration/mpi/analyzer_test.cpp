#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

TEST_CASE_METHOD(MpiShell, "the analyzer gives the same bytes for 1 and 2 and 7 workers") {
    ON_EACH_MPI();
    // One run is shared out by its nodes, and the other by its steps.
    run("cd $BUILD/tests/bench && ./bench-noisy-run $OLDPWD/wide 66 2 30 2 && "
        "./bench-noisy-run $OLDPWD/long 4 40 30 2");
    const auto results = [this](const std::string& launcher) {
        return run(launcher + " stepprof report long --by rank --format json && " + launcher +
                   " stepprof diff long wide --format json && " + launcher +
                   " stepprof pack wide -o wide.h5 --force && cksum wide.h5")
            .out;
    };
    const std::string alone = results("taskset -c $(taskset -pc $$ | sed 's/.* //; s/[,-].*//')");
    CHECK(lines_in(alone) == 3);
    CHECK(results("mpirun -np 2") == alone);
    CHECK(results("mpirun -np 7") == alone);
}

TEST_CASE_METHOD(MpiShell, "the analyzer's ranks do the reading and an error is told once") {
    ON_EACH_MPI();
    run("$BUILD/tests/bench/bench-noisy-run run 6 1 5 2");
    // Each rank finds its own directory under this name, and only rank 0 has the run there.
    const Result result = attempt(
        "mkdir other && mpirun -np 2 bash -c 'if [ ${PMI_RANK:-$OMPI_COMM_WORLD_RANK} = 0 ]; then "
        "exec 77<run; else exec 77<other; fi; exec stepprof report /proc/self/fd/77'");
    CHECK(result.status != 0);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, has("node0.h5: cannot read it"));
    CHECK(result.err.find("stepprof: ") == result.err.rfind("stepprof: "));
}

TEST_CASE_METHOD(MpiShell, "ranks with commands of their own do not wait for each other") {
    ON_EACH_MPI();
    run("$BUILD/tests/bench/bench-noisy-run run 2 1 5 && stepprof report run >expected");
    run("mpirun -np 2 sh -c 'if [ ${PMI_RANK:-$OMPI_COMM_WORLD_RANK} = 1 ]; then "
        "stepprof report run >found; fi; true' && cmp found expected");
    run("mpirun -np 1 stepprof pack run -o a.h5 : -np 1 stepprof pack run -o b.h5 && cmp a.h5 "
        "b.h5");
}
