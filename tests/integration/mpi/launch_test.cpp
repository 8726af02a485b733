#include "tests/integration/mpi/mpi_shell.hpp"

#include <csignal>

using namespace stepprof::test;

namespace {

/// The ways to record an unmodified program, as what goes before and after "mpirun -n N".
struct Form {
    std::string outside;
    std::string inside;

    [[nodiscard]] std::string command(const std::string& ranks, const std::string& program) const {
        return outside + " mpirun -n " + ranks + " " + inside + " " + program;
    }
};

Form outer() {
    return {"stepprof run -o run --", ""};
}

Form inner() {
    return {"", "stepprof run -o run --"};
}

} // namespace

TEST_CASE_METHOD(MpiShell, "an unmodified program gives one run whichever command is outside") {
    ON_EACH_MPI();
    const Form form = GENERATE(outer(), inner());
    CHECK(run(form.command("4", "unmodified ring 3")).err ==
          "stepprof: recorded; see it with: stepprof report run\n");
    CHECK(calls() == "MPI_Finalize=4 MPI_Init=4 MPI_Sendrecv=12");
    CHECK(pairs() == "0>1 3x 24B, 1>2 3x 24B, 2>3 3x 24B, 3>0 3x 24B");
    CHECK(json("info run")["state"] == "complete");
    CHECK(collector_of("run") == 0);

    run(form.command("2", "unmodified ring 1"));
    CHECK(json("info run.1")["ranks"] == 2);
}

TEST_CASE_METHOD(MpiShell, "ranks agree on a default directory with or without wrappers") {
    ON_EACH_MPI();
    const std::string program = GENERATE("annotated", "linked", "stepprof run -- linked");
    CAPTURE(program);
    // Rank 0 starts in an earlier second than the rest.
    run("mpirun -n 1 " + program + " ring 2 : -n 2 sh -c 'sleep 1.1; exec " + program +
        " ring 2' && mv stepprof-* run");
    CHECK(calls() == (program == "annotated"
                          ? "halo=6"
                          : "MPI_Finalize=3 MPI_Init=3 halo=6 halo/MPI_Sendrecv=6"));
    CHECK(json("info run")["state"] == "complete");
    CHECK(run("ls -A").out == "run\n");
}

TEST_CASE_METHOD(MpiShell, "a script or a program with no launcher gets the right wrappers") {
    ON_EACH_MPI();
    here.write("job.sh", "mpirun -n 2 annotated ring 2");
    run("stepprof run -o run -- sh job.sh");
    CHECK(calls() == "MPI_Finalize=2 MPI_Init=2 halo=4 halo/MPI_Sendrecv=4");

    run("rm -r run; OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self "
        "UCX_TLS=self,sm stepprof run -o run -- unmodified ring 2");
    CHECK(calls() == "MPI_Finalize=1 MPI_Init=1 MPI_Sendrecv=2");
    CHECK(rows("report run").at("MPI_Init")["inclusive_ns"] > 1'000'000);

    run("rm -r run; STEPPROF_OUTPUT=run STEPPROF_MPI=0 mpirun -n 2 linked ring 2");
    CHECK(calls() == "halo=4");
}

TEST_CASE_METHOD(MpiShell, "an MPI without wrappers is refused or left alone") {
    here.write("mpi.c", "int PMPI_Init(void* a, void* b) { return 0; }\nint MPI_Init(void* a, "
                        "void* b) { return 5; }");
    here.write("app.c", "int MPI_Init(void*, void*);\nint main(void) { return MPI_Init(0, 0); }");
    run("cc -shared -fPIC -o libmpi.so.99 -Wl,-soname,libmpi.so.99 mpi.c && cc -o app app.c "
        "libmpi.so.99 -Wl,-rpath,$PWD");
    const Result refused = attempt("stepprof run -o run -- env ./app");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err,
               has("'./app' uses libmpi.so.99, and this stepprof has MPI wrappers for "));
    CHECK(attempt("stepprof run -o run --mpi 0 -- ./app").status == 5);

    const Result hidden = attempt("stepprof run -o run -- sh -c 'exec ./app'");
    CHECK(hidden.status == 5);
    CHECK_THAT(hidden.err, has("MPI calls are not recorded: this stepprof has no wrappers for "));
}

TEST_CASE_METHOD(MpiShell, "a serial program that probes for MPI finds none") {
    here.write("app.c", "__attribute__((weak)) int MPI_Init(void*, void*);\nint main(void) { "
                        "return MPI_Init ? 1 : 0; }");
    CHECK(attempt("cc -o app app.c && stepprof run -o run -- ./app").status == 0);
}

TEST_CASE_METHOD(MpiShell,
                 "jobs that are started from the shell of a batch step are separate runs") {
    use(built_abis().front());
    prelude += "export SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 SLURM_JOB_ID=1 SLURM_STEP_ID=0; ";
    record("steps 1");
    CHECK_THAT(record("steps 1").err, has("holds an earlier run"));
    here.write("mpirun", "#!/bin/sh\nexec \"$@\"");
    run("chmod +x mpirun && stepprof run -o set --repeat 2 -- ./mpirun subject steps 1 && ls "
        "set/run-002");
}

TEST_CASE_METHOD(MpiShell, "Open MPI passes the options to ranks on other nodes") {
    if (!use("openmpi")) {
        SKIP_TEST("there are no wrappers for Open MPI");
    }
    // This stands in for ssh: it starts the node's daemon here, with none of our variables.
    here.write("agent", "#!/bin/sh\nshift\nexec env -i PATH=\"$PATH\" HOME=\"$HOME\" sh -c \"$*\"");
    const std::string variables = GENERATE("", "OMPI_MCA_mca_base_env_list=A=1 ");
    run("chmod +x agent && " + variables +
        "OMPI_MCA_btl=self,tcp stepprof run -o run -- mpirun --mca plm_rsh_agent $PWD/agent "
        "--mca if_base_do_not_resolve 1 --host elsewhere:2 -n 2 unmodified ring 1");
    CHECK(pairs() == "0>1 1x 8B, 1>0 1x 8B");
    CHECK_THAT(
        run("stepprof run -o list -- mpirun --mca mca_base_env_list A=1 -n 1 unmodified ring 1")
            .err,
        has("only if mca_base_env_list has LD_PRELOAD;"));
}

TEST_CASE_METHOD(MpiShell, "a run of a static program says why it is empty") {
    here.write("app.c", "int main(void) { return 3; }");
    const Result result = attempt("cc -static -o app app.c && stepprof run -o run -- env ./app");
    CHECK(result.status == 3);
    CHECK_THAT(result.err, has("nothing was recorded: './app' is statically linked"));
    CHECK_THAT(attempt("stepprof report run").err, has("'./app' is statically linked"));
}

TEST_CASE_METHOD(MpiShell, "a region round MPI_Init and MPI_Finalize is under the right rank") {
    ON_EACH_MPI();
    CHECK(run("STEPPROF_OUTPUT=run mpirun -n 2 linked around_mpi 5").err.empty());
    CHECK(calls("--ranks 1") == "after=1 main=1 main/MPI_Finalize=1 main/MPI_Init=1 main/work=6");
}

TEST_CASE_METHOD(MpiShell,
                 "every rank has its profile and the status is unchanged when a job fails") {
    ON_EACH_MPI();
    const std::string scenario = GENERATE("fails", "fails 11", "no_finalize 3");
    CAPTURE(scenario);
    const int unprofiled = attempt("mpirun -n 3 unmodified " + scenario).status;
    CHECK(unprofiled != 0);
    for (const Form& form : {outer(), inner()}) {
        CAPTURE(form.inside);
        const int status =
            attempt("rm -rf run; " + form.command("3", "unmodified " + scenario)).status;
        // After an exit, MPICH's launcher gives the status or its own SIGKILL, even unprofiled.
        const bool varies = abi == "mpich" && scenario == "no_finalize 3";
        CHECK((varies ? status == 3 || status == SIGKILL : status == unprofiled));
        CHECK(final_info()["missing_ranks"].empty());
        CHECK(pairs() == "0>1 1x 8B, 1>2 1x 8B, 2>0 1x 8B");
    }
}

TEST_CASE_METHOD(MpiShell, "SIGTERM to mpirun leaves every profile") {
    ON_EACH_MPI();
    const auto status_of = [this](const Form& form) {
        Background job = start(form.command("3", "unmodified stuck"));
        job.wait_for_output("ready");
        kill(job.pid(), SIGTERM);
        return job.finish().status;
    };
    const int unprofiled = status_of({});
    for (const Form& form : {outer(), inner()}) {
        CAPTURE(form.inside);
        run("rm -rf run");
        const int status = status_of(form);
        // MPICH's launcher gives either of two by itself, from one launch to the next.
        CHECK((abi == "mpich" ? status == 0 || status == SIGTERM : status == unprofiled));
        CHECK(final_info()["state"] == "incomplete");
        CHECK(pairs() == "0>1 1x 8B, 1>2 1x 8B, 2>0 1x 8B");
    }
}

TEST_CASE_METHOD(MpiShell, "an unmodified program is cut after every Nth MPI call") {
    ON_EACH_MPI();
    run("stepprof run -o run --dump-after MPI_Sendrecv --dump-stride 2 -- mpirun -n 2 unmodified "
        "ring 5");
    CHECK(json("info run")["phases"] ==
          Json::parse(R"([{"name": "MPI_Sendrecv", "intervals": 2}])"));
    CHECK(calls("--steps 4:4") == "MPI_Sendrecv=4");
    CHECK(json("comm run --steps 4:4")["rows"].at(0)["messages"] == 2);
}
