#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

namespace {

struct Languages : MpiShell {
    void build_fortran(const std::string& binding, const std::string& options = "") const {
        run("$MPIF90 -g -w -fallow-argument-mismatch -DBINDING=" + binding +
            " -o app $HERE/programs/bindings.F90 " + options);
    }

    void check_fortran_run() const {
        CHECK(calls() == "MPI_Allreduce=2 MPI_Barrier=20 MPI_Comm_get_name=2 MPI_Comm_rank=2 "
                         "MPI_Comm_set_name=2 MPI_Comm_split=2 "
                         "MPI_Finalize=2 MPI_Init=2 MPI_Irecv=2 MPI_Recv=1 MPI_Send=3 "
                         "MPI_Waitall=1 MPI_Waitany=1");
        CHECK(messages() == "MPI_Recv 0<1 1x 4B, MPI_Send 1>0 3x 24B, MPI_Waitall 0<1 1x 12B, "
                            "MPI_Waitany 0<1 1x 8B");
    }
};

constexpr std::string_view kFortranOutput = "3 42 backwards\n";

} // namespace

TEST_CASE_METHOD(Languages, "each Fortran binding gives its results and counts each call once") {
    ON_EACH_MPI();
    const std::string binding = GENERATE("77", "90", "8");
    CAPTURE(binding);
    build_fortran(binding);
    CHECK(run("stepprof run -o run -- mpirun -n 2 ./app").out == kFortranOutput);
    check_fortran_run();
    const Json comm = json("comm run");
    for (const Json& site : comm["sites"]) {
        CHECK_THAT(site["file"].get<std::string>(), has("bindings.F90"));
        // GCC gives some of the other calls the program's first line.
        if (site["call"] == "MPI_Barrier") {
            CHECK_THAT(run("sed -n " + site["line"].dump() + "p $HERE/programs/bindings.F90").out,
                       has("MPI_Barrier("));
        }
    }
}

TEST_CASE_METHOD(Languages, "a Fortran program links the wrappers through pkg-config") {
    ON_EACH_MPI();
    run("cmake --install $BUILD --prefix \"$PWD/first\" && mv first moved");
    build_fortran("90", "$(PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name stepprof.pc)) "
                        "pkg-config --libs stepprof-$ABI)");
    CHECK(run("STEPPROF_OUTPUT=run mpirun -n 2 ./app").out == kFortranOutput);
    check_fortran_run();
}

TEST_CASE_METHOD(Languages,
                 "the CMake package gives the wrappers of the MPI that the project found") {
    ON_EACH_MPI();
    run("cmake --install $BUILD --prefix \"$PWD/first\" && mv first 'moved here' && "
        "cmake -S $HERE/consumer -B consumer -DCMAKE_PREFIX_PATH=\"$PWD/moved here\" "
        "-DMPI_C_COMPILER=$MPICC && "
        "cmake --build consumer && STEPPROF_OUTPUT=run mpirun -n 2 consumer/app ring 3");
    CHECK(calls() == "MPI_Finalize=2 MPI_Init=2 halo=6 halo/MPI_Sendrecv=6");
    run("rm -r run && 'moved here/bin/stepprof' run -o run -- mpirun -n 2 unmodified ring 3");
    CHECK(calls() == "MPI_Finalize=2 MPI_Init=2 MPI_Sendrecv=6");
}

TEST_CASE_METHOD(Languages, "mpi4py gets the wrappers of the MPI that it loads") {
    const Result vendor = attempt("$PYTHON -c 'import mpi4py; mpi4py.rc.initialize = False; from "
                                  "mpi4py import MPI; print(MPI.get_vendor())'");
    if (vendor.status != 0 ||
        !use(vendor.out.find("Open MPI") != std::string::npos ? "openmpi" : "mpich")) {
        SKIP_TEST("there is no mpi4py for an MPI that has wrappers");
    }
    here.write("app.py", R"(
from mpi4py import MPI
world = MPI.COMM_WORLD
for _ in range(10):
    world.Barrier()
if world.rank == 0:
    world.Send(bytes(100), 1)
else:
    world.Recv(bytearray(200))
)");
    run("stepprof run -o run -- mpirun -n 2 $PYTHON app.py");
    CHECK(rows("report run").at("MPI_Barrier")["calls"] == 20);
    CHECK(pairs() == "0>1 1x 100B");
    CHECK(json("info run")["state"] == "complete");
}
