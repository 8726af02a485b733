// Reading the traces of real jobs.

#include "analysis/trace/stream.hpp"
#include "analysis/trace/timeline.hpp"
#include "tests/integration/mpi/mpi_shell.hpp"
#include "utils/base/error.hpp"

using namespace stepprof::test;

namespace {

class TracedJob : public MpiShell {
public:
    stepprof::trace::Trace trace_of(const std::string& scenario) const { // NOLINT(*-use-nodiscard)
        run("stepprof run --trace -o run -- mpirun -np 4 waiting " + scenario);
        const auto refuse = [](const std::string& problem) { throw stepprof::Error{problem}; };
        return {stepprof::analysis::Run::open(here / "run", refuse), {}, refuse};
    }
};

/// The calls and the exclusive time of each rank's paths.
using PathTotals = std::map<std::string, std::pair<std::int64_t, std::int64_t>>;

/// From the times as they were recorded, which a clock correction would move.
PathTotals totals_in(const stepprof::trace::Trace& trace) {
    using stepprof::trace::Event;
    PathTotals totals;
    for (stepprof::trace::ThreadId id = 0; id < std::ssize(trace.threads()); ++id) {
        const auto total = [&](const Event& event) -> auto& {
            const auto names =
                stepprof::model::names_along(trace.paths(), event.path_after(trace.paths()));
            return totals[std::to_string(trace.rank_of(id)) + " " + stepprof::joined(names, "/")];
        };
        Event before{.kind = Event::Kind::Pause};
        for (stepprof::trace::Stream stream{trace, id}; !stream.ahead().empty(); stream.pop()) {
            const Event& event = stream.ahead().front();
            total(before).second +=
                before.kind == Event::Kind::Pause ? 0 : event.time - before.time;
            total(event).first += event.kind == Event::Kind::Enter && !event.ghost ? 1 : 0;
            before = event;
        }
    }
    return totals;
}

} // namespace

TEST_CASE_METHOD(TracedJob, "a ring's trace has each lap's messages, and the profile's totals") {
    ON_EACH_MPI();
    const stepprof::trace::Trace trace = trace_of("ring");
    const stepprof::trace::Timeline timeline = make_timeline(trace);
    REQUIRE(timeline.messages.size() == 20);
    for (const auto& message : timeline.messages) {
        CHECK(trace.rank_of(message.receiver.thread) ==
              (trace.rank_of(message.sender.thread) + 1) % 4);
        CHECK(message.sent <= message.received);
    }
    const Json lap = json("waits run --steps 3:3")["summary"];
    CHECK(lap["messages"] == 4);
    CHECK(lap["collectives"] == 1);
    CHECK(run("stepprof waits run").err.empty());

    PathTotals profile;
    const Json report = json("report run --by rank");
    for (const Json& row : report["rows"]) {
        profile[row["rank"].dump() + " " + path_of(row)] = {row["calls"], row["exclusive_ns"]};
    }
    CHECK(totals_in(trace) == profile);

    const Result exported = attempt("stepprof export run --to otf2 -o out");
    if (exported.err.find("without libotf2") == std::string::npos) {
        CHECK(run("otf2-print --silent -Werror out/traces.otf2").err.empty());
        CHECK(run("otf2-print -Werror out/traces.otf2 | grep -c ^MPI_RECV").out == "20\n");
    }
}

TEST_CASE_METHOD(TracedJob, "a sender that is 100 ms late is found, with its line") {
    use(built_abis().front());
    trace_of("late");
    const Json wait = json("waits run --ranks 1")["rows"].at(0);
    CHECK(wait["kind"] == "late-sender");
    CHECK(wait["path"] == Json{"MPI_Sendrecv_replace"});
    CHECK(wait["cause_rank"] == 2);
    CHECK(wait["cause_path"] == Json{"slow", "MPI_Send"});
    CHECK(wait["wait_ns"] > 99 * stepprof::kMillisecond);
    if (const Json& line = wait["cause_site"]["line"]; !line.is_null()) {
        CHECK_THAT(run("sed -n " + line.dump() + "p $HERE/programs/waiting.c").out,
                   has("MPI_Send(&token"));
    }
}

TEST_CASE_METHOD(TracedJob, "a real second on one rank and one on four are seen in NCPU") {
    use(built_abis().front());
    const stepprof::trace::Timeline::Load load = make_timeline(trace_of("ncpu")).load;
    const auto time_at = [&load](const char* routine, std::size_t k) {
        const auto found = std::find(load.routines.begin(), load.routines.end(), routine);
        return load.ncpu.at(static_cast<std::size_t>(found - load.routines.begin())).at(k);
    };
    CHECK(time_at("serial", 1) > stepprof::kSecond / 2);
    CHECK(time_at("serial", 4) < stepprof::kSecond / 2);
    CHECK(time_at("parallel", 4) > stepprof::kSecond / 2);
    CHECK(time_at("parallel", 1) < stepprof::kSecond / 2);
}
