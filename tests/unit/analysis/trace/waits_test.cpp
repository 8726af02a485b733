#include "analysis/render/traces.hpp"
#include "tests/support/golden.hpp"
#include "tests/unit/analysis/trace/merged.hpp"

#include <fmt/format.h>

using namespace stepprof;
using namespace stepprof::test;

namespace {

/// As in "late-sender 1:MPI_Recv@4 for 0:MPI_Send@9 2x 100", a row a line.
std::string waits_in(const ScriptedTrace& script, const trace::Query& query = {}) {
    const auto place = [](const trace::Waits::Place& side) {
        return fmt::format("{}:{}@{}", side.rank, joined(side.path, "/"), side.site.value().line);
    };
    std::vector<std::string> lines;
    for (const trace::Waits::Row& row : find_waits(script.read(query)).rows) {
        lines.push_back(fmt::format("{} {} for {} {}x {}", word_for(row.kind), place(row.waiter),
                                    place(row.cause), row.count, row.time));
    }
    return joined(lines, "\n");
}

} // namespace

TEST_CASE("a late sender is tied to both calls") {
    ScriptedTrace script{2};
    script.rank(1).at_line(4).enter(0, "halo").receive(10, 115, 0).receive(200, 255, 0).exit(300);
    script.rank(0).at_line(9);
    SECTION("planted") {
        script.rank(0).send(110, 112, 1).send(250, 252, 1);
        CHECK(waits_in(script) == "late-sender 1:halo/MPI_Recv@4 for 0:MPI_Send@9 2x 150");
        const trace::Waits waits = find_waits(script.open());
        CHECK(waits.rows.front().longest == 100);
        CHECK(waits.rows.front().longest_at == 10);
        CHECK(waits.traced == 300 + 252);
        CHECK(waits.in_mpi == 160 + 4);
        CHECK(find_waits(script.open(), {{}, {}, {{0, 0}}}).rows.empty());
        CHECK_THAT(waits_in(script, {.window = {100, 150}}), has(" 1x 10"));
    }
    SECTION("control") {
        script.rank(0).send(5, 7, 1).send(200, 202, 1);
        CHECK(waits_in(script).empty());
    }
}

TEST_CASE("a Waitall waits once, for the last of its senders") {
    ScriptedTrace script{3};
    script.rank(0).call(0, 1, "MPI_Irecv").call(2, 3, "MPI_Irecv").enter(20, "MPI_Waitall").cut(50);
    script.rank(0).receives(100, 2, 0, 0).receives(100, 1, 0, 2).exit(100);
    SECTION("planted") {
        script.rank(1).send(60, 61, 0);
        script.rank(2).enter(90, "MPI_Isend").sends(0).exit(91);
        CHECK(waits_in(script) == "late-sender 0:MPI_Waitall@1 for 2:MPI_Isend@1 1x 70");
    }
    SECTION("control: sent after the posts, but before the wait") {
        script.rank(1).send(10, 11, 0);
        script.rank(2).send(15, 16, 0);
        CHECK(waits_in(script).empty());
    }
}

TEST_CASE("a late receiver is the call that posts the receive") {
    ScriptedTrace script{2};
    SECTION("planted") {
        script.rank(0).enter(10, "MPI_Ssend").sends(1).exit(120);
        script.rank(1).receive(110, 115, 0);
        CHECK(waits_in(script) == "late-receiver 0:MPI_Ssend@1 for 1:MPI_Recv@1 1x 100");
    }
    SECTION("planted, and completed long after") {
        script.rank(0).send(10, 120, 1);
        script.rank(1)
            .at_line(3)
            .call(110, 111, "MPI_Irecv")
            .at_line(4)
            .call(112, 113, "MPI_Irecv");
        script.rank(1).enter(500, "MPI_Wait").receives(501, 0, 0, 110).exit(501);
        CHECK(waits_in(script) == "late-receiver 0:MPI_Send@1 for 1:MPI_Irecv@3 1x 100");
    }
    SECTION("planted, with the post not traced") {
        script.rank(0).send(10, 120, 1);
        script.rank(1).enter(500, "MPI_Wait").receives(501, 0, 0, 110).exit(501);
        CHECK(waits_in(script) == "late-receiver 0:MPI_Send@1 for 1:MPI_Wait@1 1x 100");
    }
    SECTION("control: the send has returned") {
        script.rank(0).send(10, 12, 1);
        script.rank(1).receive(110, 115, 0);
        CHECK(waits_in(script).empty());
    }
    SECTION("control: a send that cannot block") {
        script.rank(0).enter(10, "MPI_Isend").sends(1).exit(120);
        script.rank(1).receive(110, 125, 0);
        CHECK(waits_in(script).empty());
    }
}

TEST_CASE("time that a Sendrecv waits for both partners counts once") {
    ScriptedTrace script{3};
    script.rank(0).enter(0, "MPI_Sendrecv").sends(1).receives(105, 2).exit(105);
    script.rank(1).receive(100, 104, 0);
    script.rank(2).send(30, 31, 0);
    CHECK(waits_in(script) == "late-receiver 0:MPI_Sendrecv@1 for 1:MPI_Recv@1 1x 70\n"
                              "late-sender 0:MPI_Sendrecv@1 for 2:MPI_Send@1 1x 30");
}

TEST_CASE("each collective waits for the ranks that it needs") {
    const auto [name, root, expected] = GENERATE(table<std::string, Rank, std::string>({
        {"MPI_Barrier", kOutsideWorld,
         "wait-at-barrier 0:{0} for 2:{0} 1x 90\nwait-at-barrier 1:{0} for 2:{0} 1x 60"},
        {"MPI_Alltoallv", kOutsideWorld,
         "wait-at-all-to-all 0:{0} for 2:{0} 1x 90\nwait-at-all-to-all 1:{0} for 2:{0} 1x 60"},
        {"MPI_Bcast", 1, "late-broadcast 0:{0} for 1:{0} 1x 30"},
        {"MPI_Scatter", 0, ""},
        {"MPI_Gather", 1, "early-reduce 1:{0} for 2:{0} 1x 60"},
        {"MPI_Reduce", 2, ""},
    }));
    CAPTURE(name);
    ScriptedTrace planted{3};
    ScriptedTrace control{3};
    for (const auto& [rank, entry] : std::map<Rank, Nanoseconds>{{0, 10}, {1, 40}, {2, 100}}) {
        planted.rank(rank).collective(entry, 105, name, root);
        control.rank(rank).collective(10, 105, name, root);
    }
    CHECK(waits_in(planted) == fmt::format(fmt::runtime(expected), name + "@1"));
    CHECK(waits_in(control).empty());
}

TEST_CASE("a wait that recording has caused goes with compensation") {
    ScriptedTrace script{2};
    script.rank(0).stall(0, 70).collective(100, 105, "MPI_Barrier");
    script.rank(1).collective(10, 105, "MPI_Barrier");
    CHECK_THAT(waits_in(script), has(" 1x 90"));
    CHECK_THAT(waits_in(script, {.compensate = true}), has(" 1x 20"));
}

TEST_CASE("the table of waits") {
    constexpr Nanoseconds ms = kMillisecond;
    ScriptedTrace script{2};
    script.rank(0).at_line(12).enter(0, "halo").send(100 * ms, 101 * ms, 1).exit(101 * ms);
    script.rank(1).at_line(20).enter(0, "halo").receive(0, 99 * ms, 0).exit(101 * ms);
    script.rank(0).at_line(31).collective(110 * ms, 150 * ms, "MPI_Allreduce");
    script.rank(1).at_line(31).collective(140 * ms, 150 * ms, "MPI_Allreduce");
    check_golden("waits.txt", render::waits_table(find_waits(script.read()), 0, {}));
}
