#include "analysis/render/traces.hpp"
#include "tests/unit/analysis/trace/merged.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace stepprof;
using namespace stepprof::test;

namespace {

/// As in "10 a busy, 5 MPI_Recv mpi".
std::string bars_of(const trace::Timeline& timeline, std::size_t thread) {
    std::vector<std::string> words;
    for (const auto& [duration, activity] : timeline.threads.at(thread).bars) {
        const std::string& name = trace::item(timeline.paths, activity.path).name;
        words.push_back(
            fmt::format("{} {}{}{}", duration, name, name.empty() ? "" : " ",
                        trace::kStateWords.at(static_cast<std::size_t>(activity.state))));
    }
    return joined(words, ", ");
}

std::string json_of(const trace::Timeline& timeline) {
    return render::timeline_object(timeline).dump();
}

/// Each rank works, sends to the next and receives from the one before, in laps of 100.
void script_ring(ScriptedTrace& script, Rank ranks, int laps) {
    for (Nanoseconds lap = 0; lap < laps; ++lap) {
        for (Rank rank = 0; rank < ranks; ++rank) {
            const Nanoseconds start = 100 * lap;
            const Nanoseconds ready = start + 70 + (rank == 0 ? lap % 20 : 0);
            script.rank(rank).call(start, ready, rank == 0 ? "edge" : "inner");
            script.rank(rank).send(ready, ready, (rank + 1) % ranks);
            script.rank(rank).receive(ready, start + 100, (rank + ranks - 1) % ranks);
        }
    }
}

using Times = std::vector<Nanoseconds>;

} // namespace

TEST_CASE("bars show the innermost path and its state, and cover the whole span") {
    ScriptedTrace script{1};
    script.rank(0).enter(5, "a").cut(7).call(10, 20, "MPI_Wait").call(20, 23, "lock").stall(25, 29);
    script.rank(0).cut(30, {.gap = 10}).exit(50);
    script.rank(0, 1).enter(10, "omp wait").call(12, 18, "task").exit(20);
    const trace::Timeline timeline = make_timeline(script.read());
    CHECK(bars_of(timeline, 0) == "5 busy, 5 a busy, 10 MPI_Wait mpi, 3 lock lock, 2 a busy, "
                                  "4 a stalled, 1 a busy, 10 untraced, 10 a busy");
    CHECK(bars_of(timeline, 1) ==
          "10 idle, 2 omp wait omp-wait, 6 task busy, 2 omp wait omp-wait, 30 untraced");
    CHECK_FALSE(timeline.reduced.bars);
}

TEST_CASE("a second of serial work and one on four ranks give an NCPU of one second each") {
    ScriptedTrace script{4};
    script.rank(0).call(0, kSecond, "serial");
    for (Rank rank = 0; rank < 4; ++rank) {
        script.rank(rank).collective(rank == 0 ? kSecond : 0, kSecond, "MPI_Barrier");
        script.rank(rank).call(kSecond, 2 * kSecond, "parallel");
    }
    const trace::Timeline::Load load = make_timeline(script.read(), {.slots = 5}).load;
    REQUIRE(load.routines == std::vector<std::optional<std::string>>{"parallel", "serial"});
    CHECK(load.ncpu[0] == Times{0, 0, 0, 0, kSecond});
    CHECK(load.ncpu[1] == Times{0, kSecond, 0, 0, 0});
    CHECK(load.busy[0] == std::vector<double>{0, 0, 2, 4, 4});
    CHECK(load.busy[1] == std::vector<double>{1, 1, 0.5, 0, 0});
    CHECK(load.grid[3].utilisation == std::vector<double>{0, 0, 0.5, 1, 1});
}

TEST_CASE("a rank is busy once, however many of its threads are") {
    ScriptedTrace script{1};
    script.rank(0).call(0, 100, "a").call(100, 200, "MPI_Wait");
    script.rank(0, 1).call(60, 110, "b");
    const trace::Timeline::Load load = make_timeline(script.read()).load;
    CHECK(load.ncpu == std::vector<Times>{{0, 60 + 20}, {0, 20 + 10}});
}

TEST_CASE("messages are pending from their send to their receive") {
    ScriptedTrace script{3};
    script.rank(0).send(10, 10, 1).send(25, 25, 1).send(26, 26, 2);
    script.rank(1).receive(30, 30, 0).receive(40, 40, 0).call(40, 50, "a");
    const trace::Timeline::Load load = make_timeline(script.read(), {.slots = 5}).load;
    CHECK(load.grid.at(0).pending == Times{0, 0, 0, 0, 0});
    CHECK(load.grid.at(1).pending == Times{0, 1, 2, 1, 0});
}

TEST_CASE("a timeline loses detail only where it has to, and never in its load") {
    ScriptedTrace script{4};
    script_ring(script, 4, 100);
    script.rank(0, 1).call(10, 11, "lock");
    const trace::Trace trace = script.read();
    const trace::Timeline exact = make_timeline(trace, {.bars = 803, .messages = 400, .waits = 95});
    CHECK(exact.messages.size() == 400);
    CHECK(exact.waits.size() == 95);
    CHECK_THAT(json_of(exact), has(R"({"bars":false,"messages":false,"waits":false,)"));

    const trace::Timeline small = make_timeline(trace, {.bars = 43, .messages = 40, .waits = 5});
    CHECK_THAT(json_of(small), has(R"({"bars":true,"messages":true,"waits":true,)"));
    CHECK(bars_of(small, 2) == "1000 inner busy, 1000 MPI_Recv mpi, 2000 inner busy, "
                               "1000 MPI_Recv mpi, 3000 inner busy, 1000 MPI_Recv mpi, "
                               "1000 inner busy");
    CHECK(small.threads[0].resolution == 1000);
    CHECK(small.threads[1].bars == exact.threads[1].bars);
    CHECK(small.load.ncpu == exact.load.ncpu);
    CHECK(small.load.busy == exact.load.busy);
    CHECK(small.wait_count == 95);
    REQUIRE(small.waits.size() == 5);
    for (const trace::Wait& wait : small.waits) {
        CHECK(wait.duration() == 19);
    }
    // Every tenth message would be of two senders only.
    std::set<trace::ThreadId> senders;
    for (const trace::Timeline::Message& message : small.messages) {
        senders.insert(message.sender.thread);
    }
    CHECK(senders.size() == 4);
    CHECK(small.messages.size() <= 40);
    CHECK(small.messages.back().sent > 9000);

    const trace::Timeline lumped = make_timeline(trace, {.routines = 1});
    CHECK(lumped.reduced.routines);
    CHECK(lumped.load.ncpu == std::vector<Times>{{0, 950, 0, 0, 7000}});
}

TEST_CASE("the JSON of a timeline is as its header describes") {
    ScriptedTrace script{2};
    script.rank(0).call(0, 30, "</script>").at_line(2).send(30, 32, 1, 7);
    script.rank(0).cut(32, {.next_interval = true}).call(32, 40, "</script>");
    script.rank(1).receive(10, 35, 0, 7).cut(36, {.next_interval = true});
    script.label("solve", 3);
    const auto json = nlohmann::json::parse(json_of(make_timeline(script.read(), {.slots = 2})));
    const auto expected = R"({
        "begin": 0, "end": 40, "ranks": 2, "wait_count": 1, "routines": ["</script>", ""],
        "messages": {"from": [0], "send_time": [30], "send_path": [2], "send_site": [1], "to": [1],
                     "receive_time": [35], "receive_path": [3], "receive_site": [0], "tag": [7],
                     "bytes": [8]},
        "waits": {"kind": [0], "thread": [1], "begin": [10], "end": [30], "path": [3], "site": [0],
                  "cause_thread": [0], "cause_path": [2], "cause_site": [1]},
        "intervals": {"index": [0, 1], "phase": ["solve", null], "step": [3, null],
                      "begin": [0, 32], "end": [36, 40]},
        "utilisation": {"width": 20, "busy": [[1, 0.9], [0.5, 0.05]]},
        "grid": {"width": 20, "rank": [0, 1], "utilisation": [[1, 0.9], [0.5, 0.05]],
                 "pending": [[0, 0], [0, 1]]},
        "ncpu": {"routine": [0, 0, 1], "k": [1, 2, 2], "time": [27, 6, 6]}})"_json;
    for (const auto& [name, value] : expected.items()) {
        CAPTURE(name);
        CHECK(json.at(name).dump() == value.dump());
    }
    CHECK(json["threads"][1]["bars"].dump() ==
          R"({"duration":[10,25,1,4],"path":[0,3,0,0],"site":[-1,0,-1,-1],"state":[0,1,0,6]})");
    CHECK(json["paths"]["name"][3] == "MPI_Recv");
    CHECK(json["sites"]["line"][1] == 2);
}
