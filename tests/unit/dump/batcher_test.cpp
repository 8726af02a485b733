#include "dump/collector/batcher.hpp"
#include "dump/collector/snapshots.hpp"
#include "tests/support/catch.hpp"

using namespace stepprof;
using collector::Batcher;

namespace {

collector::Slice slice_of(Rank rank, std::int64_t index) {
    collector::Slice slice;
    slice.process.key.rank = rank;
    slice.process.first_index = slice.process.index = index;
    slice.samples.emplace_back().calls = 1;
    return slice;
}

constexpr auto kSomeoneIsBehind = [](std::int64_t) { return true; };
constexpr auto kAllAreIn = [](std::int64_t) { return false; };

} // namespace

TEST_CASE("the ranks of a node share a file") {
    Batcher batcher;
    batcher.add(slice_of(0, 0), 0);
    CHECK(batcher.take_ready(kSecond, kSomeoneIsBehind).empty());
    batcher.add(slice_of(1, 0), kSecond);
    CHECK(batcher.take_ready(kSecond, kAllAreIn).at(0).slices.size() == 2);
    CHECK_FALSE(batcher.deadline());
}

TEST_CASE("a straggler goes in a later file") {
    Batcher batcher;
    batcher.add(slice_of(0, 0), 0);
    CHECK(batcher.take_ready(Batcher::kGrace, kSomeoneIsBehind).at(0).part == 0);
    batcher.add(slice_of(1, 0), Batcher::kGrace);
    CHECK(batcher.take_ready(Batcher::kGrace, kAllAreIn).at(0).part == 1);
}

TEST_CASE("a flush ends the wait for its intervals only") {
    Batcher batcher;
    batcher.add(slice_of(0, 0), 0);
    batcher.add(slice_of(0, 1), 0);
    batcher.hurry(0, 1);
    CHECK(batcher.take_ready(1, kSomeoneIsBehind).at(0).index == 0);
    CHECK(batcher.take_ready(1, kSomeoneIsBehind).empty());
}

TEST_CASE("what has lagged too long goes out at once with a slice for each process") {
    Batcher batcher;
    for (std::int64_t index = 0; index < 100; ++index) {
        batcher.add(slice_of(0, index), index * kMillisecond);
        batcher.add(slice_of(1, index + 500), index * kMillisecond);
    }
    CHECK(batcher.take_ready(kSecond, kAllAreIn).at(0).index == 0);

    const auto batches = batcher.take_ready(Batcher::kLongestLag + 49 * kMillisecond, kAllAreIn);
    REQUIRE(batches.size() == 2);
    CHECK(batches[0].slices.at(0).process.first_index == 1);
    CHECK(batches[0].slices.at(0).samples.at(0).calls == 99);
    CHECK(batches[1].index == 549);
    CHECK(batches[1].slices.at(0).samples.at(0).calls == 50);
    CHECK(batcher.take_ready(Batcher::kLongestLag, kAllAreIn).at(0).index == 550);
}

TEST_CASE("intervals are merged and flagged once their memory is used up") {
    Batcher batcher{1};
    for (std::int64_t index = 4; index <= 9; ++index) {
        batcher.add(slice_of(0, index), 0);
    }
    const collector::Batch batch = batcher.take_ready(0, kAllAreIn).at(0);
    const collector::Slice& merged = batch.slices.at(0);
    CHECK(merged.process.first_index == 4);
    CHECK(merged.process.index == 9);
    CHECK(merged.samples.at(0).calls == 6);
    CHECK_FALSE(batcher.deadline());
}

TEST_CASE("a file holds the counters of all its processes and only the paths in use") {
    collector::Dictionary dictionary;
    model::PathTable& paths = dictionary.paths;
    paths.intern({0, "unused", model::Category::User, "", 0});
    const model::PathId outer = paths.intern({0, "outer", model::Category::User, "", 0});
    collector::Slice first = slice_of(0, 0);
    first.samples[0].path = paths.intern({outer, "inner", model::Category::User, "", 0});
    collector::Slice second = slice_of(1, 0);
    second.counters = {"faults"};
    second.samples[0].counts = {7};

    const model::Snapshot snapshot = collector::assemble({}, {second, first}, dictionary);
    CHECK(snapshot.paths.size() == 3);
    CHECK(model::names_along(snapshot.paths, snapshot.samples.at(0).path) ==
          std::vector<std::string>{"outer", "inner"});
    CHECK(snapshot.samples.at(0).counts.at(0) == model::kNotMeasured);
    CHECK(snapshot.samples.at(1).counts.at(0) == 7);
}

TEST_CASE("a file waits while ranks keep arriving but not for ever") {
    Batcher batcher;
    for (Rank rank = 0; rank < 6; ++rank) {
        batcher.add(slice_of(rank, 0), rank * kSecond);
        CHECK(batcher.take_ready(rank * kSecond, kSomeoneIsBehind).empty());
    }
    CHECK(batcher.take_ready(Batcher::kLongestWait, kSomeoneIsBehind).at(0).slices.size() == 6);
}
