#include "tests/support/catch.hpp"
#include "tests/support/scripted_process.hpp"

using namespace stepprof;
using Flow = arena::TallyKey::Flow;

namespace {

struct Sender {
    test::ScriptedProcess process;
    runtime::Recorder& thread = process.add_thread();
    arena::NameId site = process.names.intern(arena::EntryKind::CallSite, std::string_view{"app\0"
                                                                                           "42",
                                                                                           6});

    /// Takes the usual path where it is open, as the library does.
    void send(Rank peer, std::int64_t bytes, Nanoseconds duration) {
        const arena::NameId region = process.region("MPI_Send");
        const runtime::Tally tally{this, bytes, Flow::Sent, peer};
        process.begin(thread, "MPI_Send");
        process.pass(duration);
        if (!thread.try_end_call(region, tally, process.clock)) {
            thread.end(region);
            thread.add_ended_call(region, site, tally);
        }
    }
};

auto figures(const model::Calls& calls) {
    return std::tuple{calls.size, calls.count, calls.bytes, calls.time, calls.shortest};
}

auto figures(const model::Messages& messages) {
    return std::tuple{messages.peer, messages.size, messages.count, messages.bytes};
}

} // namespace

TEST_CASE_METHOD(Sender, "calls are kept by site and size and messages by peer and size") {
    send(1, 8, 30);
    send(1, 15, 10);
    send(2, 9, 20);
    send(2, 16, 5);
    const collector::Slice& first = process.dump();
    REQUIRE(first.calls.size() == 2);
    CHECK(figures(first.calls[0]) == std::tuple{4, 3, 32, 60, 10});
    CHECK(figures(first.calls[1]) == std::tuple{5, 1, 16, 5, 5});
    CHECK(process.dictionary.sites.at(0).offset == 42);
    REQUIRE(first.messages.size() == 3);
    CHECK(figures(first.messages[0]) == std::tuple{1, 4, 2, 23});

    CHECK(process.dump().calls.empty());
    send(1, 8, 70);
    CHECK(figures(process.dump().calls.at(0)) == std::tuple{4, 1, 8, 70, 70});
}

TEST_CASE_METHOD(Sender, "messages come whole through the backlog however many peers there are") {
    constexpr Rank peers = 1000;
    for (int round = 0; round < 3; ++round) {
        for (Rank peer = 0; peer < peers; ++peer) {
            send(peer, 8, 1);
        }
        process.raise(arena::CutKind::Dump);
    }
    process.source->catch_up();
    REQUIRE(process.intervals.size() == 3);
    for (const collector::Slice& interval : process.intervals) {
        REQUIRE(interval.messages.size() == peers);
        CHECK(figures(interval.messages.back()) == std::tuple{peers - 1, 4, 1, 8});
    }
}
