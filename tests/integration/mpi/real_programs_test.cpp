// Debian's builds of two real codes, unmodified.

#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

namespace {

constexpr const char* kMelt = "/usr/share/lammps/examples/melt/in.melt";
constexpr const char* kNeedsLammps =
    "this needs Debian's lammps and lammps-examples, and wrappers for Open MPI";

struct RealPrograms : MpiShell {
    bool has_lammps() {
        return use("openmpi") &&
               attempt("command -v lmp && test -e " + std::string{kMelt}).status == 0;
    }

    /// Open MPI's own count of the application's messages, in the form of pairs().
    [[nodiscard]] std::string monitored() const {
        return run(R"(awk -F '\t' '$1 == "E" { printf "%s%d>%d %dx %dB", n++ ? ", " : "", $2, $3, $5, $4 }' mon.*.prof)")
            .out;
    }
};

constexpr const char* kMonitoring =
    "OMPI_MCA_pml=ob1,monitoring OMPI_MCA_pml_monitoring_enable=2 "
    "OMPI_MCA_pml_monitoring_enable_output=3 OMPI_MCA_pml_monitoring_filename=mon ";

} // namespace

TEST_CASE_METHOD(RealPrograms, "LAMMPS gives unchanged results and its known counts") {
    if (!has_lammps()) {
        SKIP_TEST(kNeedsLammps);
    }
    const std::string job =
        "mpirun -n 2 lmp -in " + std::string{kMelt} + " -log none | sed -n '/^ *Step/,/^ *250/p'";
    const std::string unprofiled = run(job).out;
    CHECK(lines_in(unprofiled) == 7);
    CHECK(run(kMonitoring + std::string{"stepprof run -o run --every 1s -- "} + job).out ==
          unprofiled);
    for (const std::string rank : {"0", "1"}) {
        CHECK_THAT(calls("--ranks " + rank), has("MPI_Send=1017 ") && has("MPI_Irecv=1017 ") &&
                                                 has("MPI_Wait=1017") && has("MPI_Sendrecv=39 ") &&
                                                 has("MPI_Allreduce=90 "));
    }
    CHECK(pairs() == "0>1 1056x 30074996B, 1>0 1056x 30072412B");
    CHECK(pairs() == monitored());
}

TEST_CASE_METHOD(RealPrograms, "sampling finds the pair forces of LAMMPS on each rank") {
    if (!has_lammps()) {
        SKIP_TEST(kNeedsLammps);
    }
    const std::string err =
        run("stepprof run -o run --sample --sample-rate 1000 -- mpirun -n 2 lmp -log none -in " +
            std::string{kMelt})
            .err;
    if (err.find("perf_event_open fails") != std::string::npos) {
        SKIP_TEST(err);
    }
    for (const std::string rank : {"0", "1"}) {
        const Json flat = json("report run --flat --ranks " + rank)["rows"];
        const auto first = std::find_if(flat.begin(), flat.end(), [](const Json& row) {
            return path_of(row).starts_with("LAMMPS_NS::");
        });
        REQUIRE(first != flat.end());
        CHECK(path_of(*first) == "LAMMPS_NS::PairLJCut::compute(int, int)");
    }
}

TEST_CASE_METHOD(RealPrograms, "the LU test of ScaLAPACK passes and has its known counts") {
    ON_EACH_MPI();
    const std::string program = "/usr/lib/*/scalapack/$ABI-tests/xdlu";
    if (attempt("test -x " + program).status != 0) {
        SKIP_TEST("this needs Debian's scalapack-mpi-test");
    }
    // One problem of 600 by 600 in blocks of 32, one right-hand side, and a grid of 1 by 2.
    here.write("LU.dat",
               "'LU'\n'MPI'\n'LU.out'\n6\n1\n600\n600\n1\n32\n1\n1\n1\n1\n1\n1\n2\n1.0\nF\n");
    CHECK_THAT(run(kMonitoring + std::string{"stepprof run -o run -- mpirun -n 2 "} + program).out,
               has("PASSED"));
    CHECK(pairs() == "0>1 60x 922592B, 1>0 58x 846400B");
    if (abi == "openmpi") {
        CHECK(pairs() == monitored());
    }
}
