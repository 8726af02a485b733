// Policies and contracts that act on a run whose collector is dead or silent.

#include "tests/support/shell.hpp"

#include <csignal>

using namespace stepprof::test;

namespace {

/// The policy wants the actuator of `subject steered` at 5, and each step violates the contract.
struct Steering : Shell {
    Steering() {
        here.write("p.rules", "var step(0, 1000000) { set trapez any(0, 1000000, 0, 0); }\n"
                              "var size(0, 10) { set trapez five(4, 6, 1, 1); }\n"
                              "if (step == any) { size = five; }\n");
        here.write("p.toml", "rules = 'p.rules'\ndefuzzifier = 'height'\n"
                             "[input.step]\nsensor = 'step'\n[output.size]\nactuator = 'size'\n");
        here.write("c.toml", "version = 1\n[[stage]]\nphase = 'solve'\n"
                             "calls = { centroid = 1000, radius = '5%' }\n"
                             "time = { centroid = '1 s', radius = '1e9%' }\n");
    }

    [[nodiscard]] Background launch_steered(const std::string& poll) const {
        return start("STEPPROF_OUTPUT=run STEPPROF_POLL=" + poll + " subject steered");
    }

    void wait_for_intervals() const {
        eventually([this] { return attempt("ls run/interval-000002.*").status == 0; });
    }
};

} // namespace

TEST_CASE_METHOD(Steering, "a policy and a contract act once a dead collector has been replaced") {
    const std::string patience = " run --timeout 5min --start-timeout 5min 2>&1";
    Background policy = start("stepprof policy p.toml" + patience);
    Background check = start("stepprof contract check --streak 1 --trace c.toml" + patience);
    // They are held so that their first look at the run finds intervals, and no collector.
    for (const Background* follower : {&policy, &check}) {
        follower->wait_for_output("waiting for a run to start");
        kill(follower->pid(), SIGSTOP);
    }
    Background job = launch_steered("10ms");
    wait_for_intervals();
    kill(job.pid(), SIGSTOP);
    signal_collector(SIGKILL);
    for (const Background* follower : {&policy, &check}) {
        kill(follower->pid(), SIGCONT);
        follower->wait_for_output("for a collector to take the place of");
    }
    kill(job.pid(), SIGCONT);

    job.wait_for_output("size 5 ");
    check.wait_for_output("enable --trace: done on rank 0");
    run("stepprof ctl run stop");
    CHECK(job.finish().status == 0);
    CHECK(policy.finish().status == 0);
    CHECK(check.finish().status == 1);
}

TEST_CASE_METHOD(Steering, "a collector that nothing replaces is waited for once, and is silent") {
    Background job = launch_steered("10ms");
    wait_for_intervals();
    kill(job.pid(), SIGSTOP);
    signal_collector(SIGKILL);
    const std::string messages =
        attempt("stepprof contract check c.toml run --streak 1 --trace --set size=5 --timeout 50ms")
            .err;
    CHECK_THAT(messages, has("enable --trace: waiting") && !has("size=5: waiting"));
    CHECK_THAT(messages, has("size=5: not done: ") && has(" is silent") && !has("has ended"));
}

TEST_CASE_METHOD(Steering, "a policy does not ask a silent node at every interval") {
    Background job = launch_steered("off");
    wait_for_intervals();
    const Background policy =
        start("stepprof policy p.toml run --timeout 50ms --format json >turns");
    eventually([this] { return lines_in(attempt("cat turns").out) >= 40; });
    // The pauses that follow so many requests would add up to minutes.
    CHECK(lines_in(run("ls run/control/*.request").out) < 13);
    CHECK_THAT(run("cat turns").out, has("not sent, since a node is silent"));
    kill(job.pid(), SIGKILL);
    CHECK(final_info()["state"] == "incomplete");
}

TEST_CASE_METHOD(Steering, "a policy acts when a silent node begins to answer") {
    Background job = launch_steered("700ms");
    wait_for_intervals();
    Background policy = start("stepprof policy p.toml run --timeout 150ms");
    job.wait_for_output("size 5 ");
    run("stepprof ctl run stop");
    CHECK(job.finish().status == 0);
    CHECK(policy.finish().status == 0);
}
