#include "analysis/run/follower.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;

namespace {

constexpr Nanoseconds kTimeout = 100;

struct TwoRanks {
    analysis::Follower follower{kTimeout};

    bool add(Rank rank, std::int64_t index, const char* phase = "solve", std::int64_t merged = 0) {
        auto snapshot = test::snapshot_of({index, phase, index, rank, 2}, {{"a", 1}});
        snapshot.processes[0].first_index -= merged;
        return follower.add("file", snapshot, 0);
    }

    /// Each ready period as its index, then "!" and the rank for each that is missing.
    std::string ready(Nanoseconds now = 0, bool over = false) {
        std::string text;
        while (const auto period = follower.next(now, over)) {
            text += (text.empty() ? "" : " ") + std::to_string(period->index);
            for (const Rank rank : period->missing_ranks) {
                text += "!" + std::to_string(rank);
            }
        }
        return text;
    }
};

} // namespace

TEST_CASE_METHOD(TwoRanks, "periods come in order once all ranks are in") {
    add(0, 1);
    add(1, 1);
    add(0, 0);
    CHECK(ready().empty());
    add(1, 0);
    CHECK(ready() == "0 1");
    CHECK(ready(kTimeout, true).empty());
}

TEST_CASE_METHOD(TwoRanks, "nobody waits for a rank that has ended or has merged intervals") {
    add(1, 0, "");
    add(0, 0);
    add(0, 3, "solve", 2);
    CHECK(ready() == "0 3");
}

TEST_CASE_METHOD(TwoRanks, "a silent rank is named after the timeout and may catch up") {
    add(0, 0);
    CHECK(ready(kTimeout - 1).empty());
    CHECK(ready(kTimeout) == "0!1");
    CHECK_FALSE(add(1, 0));
    add(0, 1);
    add(1, 1);
    add(0, 2);
    CHECK(ready() == "1");
    CHECK(ready(0, true) == "2!1");
}

TEST_CASE_METHOD(TwoRanks, "a period that no rank has is reported as absent") {
    add(0, 1);
    add(1, 1);
    CHECK(follower.next(0, true).value().absent_since == 0);
}
