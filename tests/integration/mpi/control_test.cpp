// `stepprof ctl` on jobs of several nodes.

#include "tests/integration/mpi/mpi_shell.hpp"

#include <csignal>

using namespace stepprof::test;

namespace {

struct LiveJob : MpiShell {
    /// Two ranks on each of two nodes.
    [[nodiscard]] Background launch(const std::string& program,
                                    const std::string& flags = "") const {
        return start("stepprof run --poll 10ms " + flags +
                     " -o run -- mpirun -n 2 env STEPPROF_NODE=a " + program +
                     " : -n 2 env STEPPROF_NODE=b " + program);
    }

    /// Each group of `ctl stacks` as in "0,1 a/b", or nothing until all ranks answer.
    [[nodiscard]] std::vector<std::string> stacks() const {
        const Result result = attempt("stepprof ctl run stacks --format json");
        std::vector<std::string> groups;
        for (const Json& row :
             result.status == 0 ? Json::parse(result.out)["rows"] : Json::array()) {
            groups.push_back(row["ranks"].dump() + " " + path_of(row));
        }
        return groups;
    }
};

} // namespace

TEST_CASE_METHOD(LiveJob, "ctl stacks names both calls of a deadlocked pair") {
    ON_EACH_MPI();
    Background job = launch("annotated deadlocked");
    const std::vector<std::string> expected{"[0] exchange/MPI_Recv", "[1] exchange/MPI_Ssend",
                                            "[2,3] exchange/MPI_Barrier"};
    eventually([&] { return stacks() == expected; });
    CHECK(json("ctl run stacks")["nodes"] == Json{"a", "b"});
    CHECK(json("ctl run stacks --ranks 1")["rows"].size() == 1);
    kill(job.pid(), SIGTERM);
    job.finish();
}

TEST_CASE_METHOD(LiveJob, "ranks that are at different steps get a change at the same one") {
    use(built_abis().front());
    Background job = launch("linked steered", "--trace-later");
    eventually([this] { return attempt("stepprof ctl run set size=3").status == 0; });
    run("stepprof ctl run enable --trace");
    for (int size = 4; size <= 8; ++size) {
        eventually([&] {
            return attempt("stepprof ctl run set size=" + std::to_string(size)).status == 0;
        });
    }
    const int last = json("ctl run stop")["due_interval"].get<int>() + 1;
    CHECK(job.finish().status == 0);
    const Json values =
        json("report run --by rank --steps " + std::to_string(last) + ":")["values"];
    REQUIRE(values.size() == 4);
    for (const Json& value : values) {
        CHECK(value["count"] == 1);
    }
    const Json summary = json("waits run")["summary"];
    CHECK(summary["messages"] > 3);
    CHECK(summary["corrections"] == 0);
}
