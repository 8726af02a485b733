// The two ends of each traced message have to agree, though the ranks never compare notes.

#include "tests/integration/mpi/mpi_shell.hpp"

using namespace stepprof::test;

namespace {

struct Envelopes : MpiShell {
    [[nodiscard]] std::string trace_of(const std::string& job,
                                       const std::string& flags = "") const {
        run("rm -rf run && stepprof run --trace " + flags + " -o run -- mpirun " + job);
        return run("$PYTHON $SOURCE/tests/integration/check_trace.py run").out;
    }
};

} // namespace

TEST_CASE_METHOD(Envelopes, "each way to send and receive is traced with ends that match") {
    ON_EACH_MPI();
    for (const auto& [job, messages] : {std::pair{"-n 2 linked statuses 3", "\n5 messages, 0 un"},
                                        {"-n 1 linked completions", "\n16 messages, 0 un"},
                                        {"-n 3 linked communicators", "\n3 messages, 0 un"},
                                        {"-n 2 linked newer_routines", "\n4 messages, 0 un"},
                                        {"-n 1 linked threads 200", "\n800 messages, 0 un"}}) {
        CAPTURE(job);
        CHECK_THAT(trace_of(job), has(messages));
    }
}

TEST_CASE_METHOD(Envelopes, "messages match when they are completed out of order") {
    ON_EACH_MPI();
    CHECK_THAT(trace_of("-n 2 linked crossed"), has("\n5 messages, 0 unmatched, 2 collectives"));
}

TEST_CASE_METHOD(Envelopes, "a trace of some steps does not pair the wrong messages") {
    ON_EACH_MPI();
    CHECK_THAT(trace_of("-n 2 linked crossed", "--trace-steps 2"),
               has("\n1 messages, 1 unmatched"));
}

TEST_CASE_METHOD(Envelopes, "a Fortran program's messages and collectives are traced") {
    ON_EACH_MPI();
    run("$MPIF90 -g -w -fallow-argument-mismatch -DBINDING=8 -o app $HERE/programs/bindings.F90");
    CHECK_THAT(trace_of("-n 2 ./app"), has("\n3 messages, 0 unmatched, 11 collectives"));
}
