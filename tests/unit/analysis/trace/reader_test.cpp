#include "tests/fuzz/random_inputs.hpp"
#include "tests/unit/analysis/trace/merged.hpp"

using namespace stepprof;
using namespace stepprof::test;

TEST_CASE("the ghosts at a seam are fused, and those at a gap are kept") {
    ScriptedTrace script{1};
    ScriptedThread& thread = script.rank(0).enter(1, "a").enter(2, "b");
    SECTION("seams, with a segment that has only ghosts") {
        thread.cut(3).cut(4).exit(5).cut(6, {.next_interval = true}).exit(7);
        CHECK(Merged{script.read()}.of(0) == "0[ 1+a 2+b 5-b 6| 7-a 7]");
    }
    SECTION("a gap") {
        thread.cut(3, {.gap = 2}).exit(6).exit(7);
        CHECK(Merged{script.read()}.of(0) == "0[ 1+a 2+b 3~-b 3~-a 3] 5[ 5~+a 5~+b 6-b 7-a 7]");
    }
    SECTION("lost events") {
        thread.exit(3).cut(4, {.lost = 12}).exit(7);
        const Merged merged{script.read()};
        CHECK(merged.of(0) == "0[ 1+a 2+b 3-b 4~-a 4] 4[ 4~+a 7-a 7]");
        CHECK(merged.summary.lost == 12);
        CHECK(merged.summary.events == 4);
    }
}

TEST_CASE("a send is at the start of its call, whatever was recorded in between") {
    ScriptedTrace script{2};
    script.rank(0).enter(10, "MPI_Sendrecv").cut(50).cut(60, {.next_interval = true});
    script.rank(0).stall(70, 80).sends(1).exit(90);
    script.rank(1).receive(5, 12, 0);
    const Merged merged{script.read()};
    CHECK(merged.of(0) == "0[ 10+MPI_Sendrecv 10> 60| 70( 80) 90-MPI_Sendrecv 90]");
    CHECK(merged.summary.corrections == 0);
}

TEST_CASE("a node's measured offset holds for its earlier files and its later collectors") {
    ScriptedTrace script{2};
    script.rank(0).call(0, 30, "a");
    script.rank(1).enter(105, "a").cut(110).cut(115).exit(120);
    auto files = script.files();
    files[2].first.header.clock_offset = 100;
    files[2].first.header.clock_error = 1;
    files[3].first.header.collector = "node1~2";
    files[3].first.header.index = 0;
    script.write(files);
    const Merged merged{script.open()};
    CHECK(merged.of(0) == "0[ 0+a 30-a 30]");
    CHECK(merged.of(1) == "-100[ 5+a 20-a 20]");
}

TEST_CASE("files with tables of their own are read under one") {
    ScriptedTrace first{2};
    first.rank(0).call(0, 1, "a").call(2, 3, "b");
    ScriptedTrace second{2};
    second.rank(1).call(0, 1, "b").call(2, 3, "c");
    first.write({first.files().front(), second.files().front()});
    const Merged merged{first.open()};
    CHECK(merged.of(1) == "0[ 0+b 1-b 2+c 3-c 3]");
    CHECK(merged.paths.size() == 4);
}

TEST_CASE("a query selects ranks, steps, phases and a window") {
    ScriptedTrace script{2};
    for (const Rank rank : {0, 1}) {
        script.rank(rank).enter(0, "main").cut(10, {.next_interval = true}).call(12, 18, "a");
        script.rank(rank).cut(20, {.next_interval = true}).exit(30);
    }
    script.label("setup", 0);
    script.label("solve", 1);
    script.write();
    const std::string second = "10[ 10~+main 12+a 18-a 20~-main 20]";
    CHECK(Merged{script.open({{"solve", {}, {}}})}.of(1) == second);
    CHECK(Merged{script.open({{{}, Range{1, 5}, {}}})}.of(1) == second);
    CHECK(Merged{script.open({.window = {14, 16}})}.of(0) ==
          "14[ 14~+main 14~+a 16~-a 16~-main 16]");
    CHECK(Merged{script.open({.window = {15, 25}})}.of(0) ==
          "15[ 15~+main 15~+a 18-a 20| 25~-main 25]");
    const trace::Trace one = script.open({{{}, {}, {{1, 1}}}});
    REQUIRE(one.threads().size() == 1);
    CHECK(one.rank_of(0) == 1);
    CHECK_THROWS_WITH(script.open({.window = {31, 40}}), has("nothing in its trace matches"));
}

TEST_CASE("messages are matched by their ranks, tag and number") {
    ScriptedTrace script{3};
    script.rank(0).send(0, 1, 2, 7).send(2, 3, 2, 8).send(4, 5, 2, 7);
    script.rank(1).send(6, 7, 2, 7);
    script.rank(2).receive(10, 11, 1, 7).receive(12, 13, 0, 8);
    script.rank(2).receive(14, 15, 0, 7).receive(16, 17, 0, 7);
    auto files = script.files();
    std::vector<Nanoseconds> expected{6, 2, 0, 4};
    SECTION("on one communicator") {}
    SECTION("and by their communicator") {
        files[0].second.transfers[0].communicator = files[2].second.transfers[3].communicator = 9;
        files[0].second.transfers[2].number = files[2].second.transfers[3].number = 0;
        expected = {6, 2, 4, 0};
    }
    script.write(files);
    std::vector<Nanoseconds> sent;
    for (const auto& [event, links] : Merged{script.open()}.events) {
        if (event.kind == trace::Event::Kind::Receive) {
            sent.push_back(links.partner.value().begin);
        }
    }
    CHECK(sent == expected);
}

TEST_CASE("transfers that lack partners are counted and hold nobody up") {
    ScriptedTrace script{3};
    script.rank(0).receive(0, 1, 2).send(2, 3, 2).send(4, 5, 1).receive(6, 7, 1);
    script.rank(0).collective(8, 20, "MPI_Barrier").collective(21, 22, "MPI_Bcast", 2);
    script.rank(1).collective(15, 20, "MPI_Barrier").collective(30, 31, "MPI_Bcast", 2);
    const Merged merged{script.read()};
    CHECK(merged.summary.messages == 0);
    CHECK(merged.summary.unmatched_sends == 2);
    CHECK(merged.summary.unmatched_receives == 2);
    CHECK(merged.summary.partial_collectives == 2);
    CHECK(merged.summary.contradictions == 0);
    CHECK(merged.summary.corrections == 0);
}

TEST_CASE("the census does not grow with the number of transfers") {
    ScriptedTrace script{3};
    for (int i = 0; i < 300; ++i) {
        const Nanoseconds time = Nanoseconds{10} * i;
        script.rank(0).send(time, time, 1, i + 1).send(time, time, 2, i).send(time, time, 1);
        script.rank(0).collective(time, time, "MPI_Barrier");
        script.rank(1).receive(time, time, 0, i + 1);
    }
    // Two entries for the run of sends that rank 1 never receives, and two for the barriers.
    CHECK(script.read().census().size() == 4);
}

TEST_CASE("partners that wait for each other in a circle are let go") {
    ScriptedTrace script{2};
    script.rank(0).receive(0, 10, 1).send(20, 30, 1);
    script.rank(1).receive(0, 11, 0).send(20, 30, 0);
    const Merged merged{script.read()};
    CHECK(merged.summary.contradictions == 1);
    CHECK(merged.summary.messages == 1);
    CHECK(merged.summary.events == 12);
}

TEST_CASE("only some of a trace's files are open at once") {
    const auto descriptors = [] { return entries_of("/proc/self/fd").size(); };
    ScriptedTrace script{1};
    for (Nanoseconds time = 0; time < 60; ++time) {
        script.rank(0).call(time, time + 1, "a").cut(time + 1);
    }
    const std::size_t before = descriptors();
    const trace::Trace trace = script.read();
    CHECK(Merged{trace}.summary.events == 120);
    CHECK(descriptors() <= before + 32);
}

TEST_CASE("a trace that passes for valid can be analysed in every way") {
    fuzz::try_random_inputs(fuzz::fuzz_trace, 24, 200);
}
