#include "dump/hdf5/snapshot_file.hpp"
#include "dump/model/run_files.hpp"
#include "tests/support/shell.hpp"
#include "tests/unit/analysis/contract/scripted_job.hpp"

using namespace stepprof;
using namespace stepprof::test;

namespace {

class ContractShell : public Shell {
public:
    ContractShell() { prelude = "PATH=$BUILD/tests/contracts:$BUILD/tests/viewer:$PATH; "; }

    /// A run of one rank, with a step for each letter. An 's' is three times slower.
    void write_run(const std::string& name, const std::string& steps, bool ends = true) const {
        Job job = scripted_job(1, static_cast<int>(steps.size()), [&](Rank, int step) {
            return Turn{.rate = steps[static_cast<std::size_t>(step - 1)] == 's' ? 1e9 / 3 : 1e9};
        });
        if (ends) {
            job.push_back(snapshot_of({std::ssize(steps)}, {{"compute", 1}}));
        }
        for (const model::Snapshot& snapshot : job) {
            here.write(name + "/" + model::snapshot_file_name(snapshot.header),
                       hdf5::encode_snapshot(snapshot));
        }
    }

    void learn(const std::string& options = "") const {
        write_run("base/run-001", "........");
        write_run("base/run-002", "........");
        run("stepprof contract learn base -o c.toml " + options);
    }

    /// Whatever its exit status is.
    [[nodiscard]] test::Json verdicts(const std::string& arguments) const {
        return test::Json::parse(attempt("stepprof contract check --format json " + arguments).out);
    }

    [[nodiscard]] bool has_program(const std::string& name) const {
        return attempt("command -v " + name).status == 0;
    }
};

} // namespace

TEST_CASE_METHOD(ContractShell, "contract check exits 0 if kept, 1 if violated, 3 if unsure") {
    learn();
    write_run("good", "........");
    write_run("slow", "....ssss");
    write_run("cut", "....", false);
    CHECK_THAT(run("stepprof contract check c.toml good").out, has("The contract is kept. 8 of 8"));
    CHECK(attempt("stepprof contract check c.toml slow").status == 1);
    CHECK(attempt("stepprof contract check c.toml slow --steps 1:4").status == 0);
    const Result cut = attempt("stepprof contract check c.toml cut");
    CHECK(cut.status == 3);
    CHECK_THAT(cut.out, has("the run is incomplete"));

    const test::Json row = verdicts("c.toml slow")["rows"][4];
    CHECK(row["cause"] == "system");
    CHECK(row["grade"] == 0);
    CHECK(row["observed"]["time_ns"] == 310'000'000);
    CHECK(row["expected"]["time_ns"] == 110'000'000);
    CHECK(lines_in(run("stepprof contract check c.toml good --format csv").out) == 9);
}

TEST_CASE_METHOD(ContractShell,
                 "the command runs once in each row of violations that is long enough") {
    learn();
    write_run("spells", "s.ssss.ss");
    CHECK(attempt("stepprof contract check c.toml spells --streak 2 --exec 'cat >>seen'").status ==
          1);
    const auto seen = json_lines(run("cat seen").out);
    REQUIRE(seen.size() == 2);
    CHECK(seen[0] == verdicts("c.toml spells")["rows"][3]);
    CHECK(seen[1]["step"] == 9);
}

TEST_CASE_METHOD(ContractShell,
                 "contract learn says when its runs are too unlike to show a slowdown") {
    write_run("fast", "........");
    write_run("slow", "ssssssss");
    CHECK_THAT(run("stepprof contract learn fast slow").err, has("times as long unnoticed"));
    CHECK_THAT(run("stepprof contract learn fast fast").err, !has("unnoticed"));
}

TEST_CASE_METHOD(ContractShell, "contract check reacts while the run is still going") {
    here.write("c.toml", "version = 1\n[[stage]]\nphase = 'solve'\n"
                         "calls = { centroid = 1000, radius = '5%' }\n"
                         "time = { centroid = '1 s', radius = '1e9%' }\n");
    // The program takes a step for each line, and gets its third only from the reaction.
    const Result result = attempt(
        "mkfifo go; { echo; echo; cat go; } | STEPPROF_OUTPUT=run viewer-stepper & "
        "stepprof contract check c.toml run --start-timeout 5min --streak 2 --exec 'echo >go'");
    CHECK(result.status == 1);
    CHECK_THAT(result.out, has("application: calls 7, not 1,000\n") && has("3 by the application"));
}

TEST_CASE_METHOD(ContractShell, "a violated contract sets an actuator and starts a trace") {
    here.write("c.toml", "version = 1\n[[stage]]\nphase = 'solve'\n"
                         "calls = { centroid = 1000, radius = '5%' }\n"
                         "time = { centroid = '1 s', radius = '1e9%' }\n");
    Background job = start("STEPPROF_OUTPUT=run STEPPROF_POLL=10ms subject steered");
    Background check =
        start("stepprof contract check c.toml run --start-timeout 5min --set size=9 --trace");
    job.wait_for_output("size 9");
    run("stepprof ctl run stop");
    CHECK(job.finish().status == 0);
    CHECK_THAT(check.finish().err, has("set size=9: due on rank 0"));
    CHECK(json("info run")["actions"].at(0)["origin"] == "contract c.toml");
    CHECK(json("waits run")["summary"]["events"] >= 4);
}

TEST_CASE_METHOD(ContractShell, "a contract is projected from a probed machine onto a typed one") {
    run("stepprof contract probe -o probed.toml");
    learn("--machine probed.toml --clock perf::task-clock");
    write_run("slow", "ssssssss");
    run("awk '/^flops/ { print $1, $2, $3 / 3 }' probed.toml >typed.toml");
    CHECK(verdicts("c.toml slow")["causes"]["system"] == 8);
    CHECK(verdicts("c.toml slow --machine typed.toml")["outcome"] == "kept");
    run("stepprof contract project c.toml --machine typed.toml -o there.toml");
    write_run("fast", "........");
    CHECK(verdicts("there.toml fast")["causes"]["model"] == 8);
}

TEST_CASE_METHOD(ContractShell, "bad usage of contracts and clusters names the way out") {
    learn();
    write_run("bare", "");
    const std::map<std::string, std::string> mistakes{
        {"contract", "see stepprof contract --help"},
        {"contract lern base", "did you mean learn?"},
        {"contract learn bare", "call stepprof_dump"},
        {"contract learn base --work flop", "did you mean 'flops'?"},
        {"contract learn base --clock PAPI_TOT_INS", "is not a clock"},
        {"contract check c.toml", "give a contract and a run"},
        {"contract check c.toml nowhere --start-timeout 0", "no run has started"},
        {"contract check base c.toml", "stepprof: "},
        {"contract project c.toml", "give --machine"},
        {"clusters bare --by step", "it has 0 steps"},
        {"clusters bare --tolerance 0%", "is not from 0.1%"},
    };
    for (const auto& [words, message] : mistakes) {
        const Result result = attempt("stepprof " + words);
        CAPTURE(words);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, has(message));
    }
}

TEST_CASE_METHOD(ContractShell, "recorded ranks fall into a master and its workers, or into one") {
    if (!has_program("farm")) {
        SKIP_TEST("there are no MPI wrappers");
    }
    run("stepprof run -o master -- mpirun -np 6 farm master 8");
    const test::Json master = json("clusters master")["rows"];
    REQUIRE(master.size() == 2);
    CHECK(master[0]["ranks"] == test::Json::array({0}));
    CHECK(master[0]["centroid"]["messages"] == 10);
    CHECK(master[1]["size"] == 5);
    run("stepprof run -o ring -- mpirun -np 6 farm ring 8");
    CHECK(json("clusters ring")["rows"].size() == 1);
}

TEST_CASE_METHOD(ContractShell, "the LU example keeps its intrinsics, but not with other panels") {
    if (!has_program("lu")) {
        SKIP_TEST("the LU example needs BLAS and MPI");
    }
    run("stepprof run -o first -- mpirun -np 4 lu 256 32");
    run("stepprof run -o second -- mpirun -np 4 lu 256 32");
    run("stepprof run -o narrow -- mpirun -np 4 lu 256 8");
    run("stepprof contract learn first -o lu.toml");
    const test::Json same = verdicts("lu.toml second");
    CHECK(same["rows"].size() == 9);
    CHECK(same["causes"]["application"] == 0);
    CHECK(same["rows"][1]["observed"]["bytes"] == 32 * 4 + 32 * 256 * 8);
    CHECK(verdicts("lu.toml narrow --steps 1:8")["causes"]["application"] == 8);
}
