#include "analysis/trace/stream.hpp"
#include "tests/unit/analysis/trace/merged.hpp"

#include <random>

using namespace stepprof;
using namespace stepprof::test;

namespace {

constexpr Rank kRandomRanks = 4;

/// A run that could have happened, as clocks that are off by up to `skew` would have recorded it.
void script_random_run(ScriptedTrace& script, unsigned seed, Nanoseconds skew, bool costs) {
    std::mt19937 random{seed};
    const auto below = [&random](Nanoseconds limit) {
        return static_cast<Nanoseconds>(random() % static_cast<unsigned>(limit));
    };
    std::map<Rank, Nanoseconds> now;
    std::map<Rank, Nanoseconds> off;
    for (Rank rank = 0; rank < kRandomRanks; ++rank) {
        off[rank] = below(skew + 1);
        script.rank(rank).event_cost = costs ? static_cast<double>(below(300)) / 7 : 0;
    }
    // The rank's next call begins now, and cannot end before `ready`.
    const auto call = [&](Rank rank, Nanoseconds ready) {
        const Nanoseconds begin = now[rank];
        now[rank] = std::max(begin, ready) + below(50);
        return std::pair{begin + off[rank], now[rank] + off[rank]};
    };
    for (int step = 0; step < 80; ++step) {
        const auto rank = static_cast<Rank>(below(kRandomRanks));
        const auto peer = static_cast<Rank>(below(kRandomRanks));
        const Nanoseconds choice = below(20);
        if (choice < 7) {
            const auto [begin, end] = call(rank, now[rank] + below(500));
            choice == 0 && costs ? script.rank(rank).stall(begin, end)
                                 : script.rank(rank).call(begin, end, "work");
        } else if (choice < 16) {
            const Nanoseconds sent = now[rank];
            const auto [begin, end] = call(rank, 0);
            script.rank(rank).send(begin, end, peer);
            const auto [posted, received] = call(peer, sent);
            script.rank(peer).enter(posted, "MPI_Recv");
            if (step % 16 == 0) {
                script.rank(peer).cut(posted);
            }
            script.rank(peer).receives(received, rank).exit(received);
        } else {
            const Nanoseconds last = std::max({now[0], now[1], now[2], now[3]});
            for (Rank member = 0; member < kRandomRanks; ++member) {
                const auto [begin, end] = call(member, last);
                script.rank(member).collective(begin, end, "MPI_Allreduce");
            }
        }
    }
}

void check_causes_come_first(const Merged& merged) {
    std::map<std::int64_t, Nanoseconds> sent;
    std::map<std::int64_t, Nanoseconds> last_entry;
    std::map<std::int64_t, Nanoseconds> first_exit;
    for (const auto& [event, links] : merged.events) {
        if (event.kind == trace::Event::Kind::Send) {
            sent[links.message] = event.time;
        } else if (event.kind == trace::Event::Kind::Receive) {
            REQUIRE(sent.at(links.message) <= event.time);
        } else if (event.kind == trace::Event::Kind::Collective) {
            Nanoseconds& entry = last_entry[event.transfer.number];
            entry = std::max(entry, links.call.begin);
            REQUIRE(entry <=
                    first_exit.try_emplace(event.transfer.number, event.time).first->second);
        }
    }
    CHECK(std::is_sorted(
        merged.events.begin(), merged.events.end(),
        [](const auto& left, const auto& right) { return left.first.time < right.first.time; }));
    CHECK(merged.summary.messages == std::ssize(sent));
    CHECK(merged.summary.unmatched_sends + merged.summary.contradictions == 0);
}

/// For each event, how much later it is than was recorded. Checks that each thread keeps its order.
std::vector<Nanoseconds> shifts_in(const trace::Trace& trace, const Merged& merged) {
    std::vector<Nanoseconds> shifts;
    for (trace::ThreadId thread = 0; thread < kRandomRanks; ++thread) {
        trace::Stream recorded{trace, thread};
        for (const auto& [event, links] : merged.events) {
            if (event.thread == thread) {
                REQUIRE(recorded.ahead().front().kind == event.kind);
                shifts.push_back(event.time - recorded.ahead().front().time);
                recorded.pop();
            }
        }
        CHECK(recorded.ahead().empty());
    }
    return shifts;
}

} // namespace

TEST_CASE("a clock is put forward for an early message, and falls back again") {
    ScriptedTrace script{2};
    script.rank(0).send(1000, 1010, 1);
    script.rank(1).receive(900, 950, 0).call(1950, 9000, "a");
    const Merged merged{script.read()};
    CHECK(merged.of(0) == "0[ 1000+MPI_Send 1000> 1010-MPI_Send 1010]");
    CHECK(merged.of(1) == "0[ 900+MPI_Recv 1000< 1000-MPI_Recv 1990+a 9000-a 9000]");
    CHECK(merged.summary.corrections == 1);
    CHECK(merged.summary.largest_correction == 50);
}

TEST_CASE("a collective holds back only the ranks that it has to") {
    // Rank 0 seems to leave at 20, though rank 1 enters at 50.
    const auto [name, root, bytes, leaves] = GENERATE(table<const char*, Rank, int, int>({
        {"MPI_Barrier", kOutsideWorld, 0, 50},
        {"MPI_Alltoall", kOutsideWorld, 8, 50},
        {"MPI_Allreduce_c", kOutsideWorld, 8, 50},
        {"MPI_Allreduce", kOutsideWorld, 0, 20},
        {"MPI_Alltoallv", kOutsideWorld, 8, 20},
        {"MPI_Scan", kOutsideWorld, 8, 20},
        {"MPI_Bcast", 1, 8, 50},
        {"MPI_Bcast", 0, 8, 20},
        {"MPI_Reduce", 0, 8, 50},
        {"MPI_Reduce", 1, 8, 20},
    }));
    CAPTURE(name, root, bytes);
    ScriptedTrace script{2};
    script.rank(0).collective(10, 20, name, root, bytes);
    script.rank(1).collective(50, 60, name, root, bytes);
    CHECK_THAT(Merged{script.read()}.of(0), has(" " + std::to_string(leaves) + "*"));
}

TEST_CASE("compensation takes out the cost of events and the stalls") {
    ScriptedTrace script{1};
    script.rank(0).event_cost = 2.5;
    script.rank(0).enter(10, "a").cut(15).call(20, 30, "b").stall(40, 140).exit(150);
    const Merged merged{script.read({.compensate = true})};
    CHECK(merged.of(0) == "0[ 10+a 18+b 25-b 33( 33) 43-a 43]");
    CHECK(merged.summary.compensation == 107);
    CHECK(Merged{script.open()}.of(0) == "0[ 10+a 20+b 30-b 40( 140) 150-a 150]");
}

TEST_CASE("compensation shortens a wait for a delayed partner, and keeps the transfer") {
    ScriptedTrace script{3};
    script.rank(0).stall(0, 100).send(150, 151, 2);
    script.rank(1).send(30, 31, 2);
    script.rank(2).enter(10, "MPI_Waitall").receives(155, 1).receives(155, 0).exit(155);
    CHECK(Merged{script.read({.compensate = true})}.of(2) ==
          "0[ 10+MPI_Waitall 55< 55< 55-MPI_Waitall 55]");
}

TEST_CASE("compensation lets no message arrive before it is sent") {
    ScriptedTrace script{2};
    script.rank(0).send(90, 91, 1);
    script.rank(1).stall(0, 100).receive(110, 115, 0);
    const Merged merged{script.read({.compensate = true})};
    CHECK(merged.of(1) == "0[ 0( 0) 10+MPI_Recv 95< 95-MPI_Recv 95]");
    CHECK(merged.summary.corrections == 0);
}

TEST_CASE("in random runs causes come first, and clocks move no more than they have to") {
    const unsigned seed = GENERATE(range(1U, 13U));
    const Nanoseconds skew = seed % 3 == 0 ? 0 : 2000;
    const bool costs = seed % 2 == 0;
    CAPTURE(seed);
    ScriptedTrace script{kRandomRanks};
    script_random_run(script, seed, skew, costs);

    const trace::Trace plain = script.read();
    const Merged corrected{plain};
    check_causes_come_first(corrected);
    const std::vector<Nanoseconds> forward = shifts_in(plain, corrected);
    CHECK(*std::min_element(forward.begin(), forward.end()) == 0);
    CHECK(*std::max_element(forward.begin(), forward.end()) <= skew);
    CHECK((corrected.summary.corrections > 0) == (skew > 0));

    const Merged compensated{script.open({.compensate = true})};
    check_causes_come_first(compensated);
    const std::vector<Nanoseconds> back = shifts_in(plain, compensated);
    CHECK(std::equal(back.begin(), back.end(), forward.begin(), std::less_equal{}));
    CHECK((back != forward) == costs);
}
