#include "pmpi/job_profile.hpp"
#include "tests/support/catch.hpp"

using namespace stepprof;

namespace {

/// As in "calls ranks: min on fastest, max on slowest, sum".
std::string spread_text(const pmpi::JobProfile& profile, std::string_view path) {
    const auto position = profile.find(path);
    if (!position) {
        return "none";
    }
    const auto& [parent, name, calls, time] = profile.at(*position);
    using std::to_string;
    return to_string(calls) + " " + to_string(time.entered) + ": " + to_string(time.min) + " on " +
           to_string(time.fastest) + ", " + to_string(time.max) + " on " + to_string(time.slowest) +
           ", " + to_string(time.sum);
}

} // namespace

TEST_CASE("ranks with different paths merge to the same profile in any order") {
    const std::vector<pmpi::JobProfile> ranks{
        {0, {}, {}}, // It is not being recorded.
        {1, {}, {{{}, {0, "step", 1, 10}, {1, "a/b", 2, 5}}}},
        {2, {}, {{{}, {0, "io", 1, 7}, {0, "step", 1, 40}}}},
        {3,
         {},
         {{{}, {0, "step", 1, 1}, {1, "a/b", 1, 9}}, {{}, {0, "step", 0, 0}, {1, "a/b", 1, 40}}}}};
    std::vector<std::size_t> order{0, 1, 2, 3};
    do {
        pmpi::JobProfile left = ranks[order[0]];
        pmpi::JobProfile right = ranks[order[2]];
        left.merge(ranks[order[1]]);
        right.merge(ranks[order[3]]);
        left.merge(pmpi::JobProfile::decode(right.encode()));
        CHECK((left.ranks() == 3 && left.first_rank() == 1));
        CHECK(spread_text(left, "step") == "3 3: 15 on 1, 40 on 2, 95");
        CHECK(spread_text(left, "step/a/b") == "4 2: 0 on 2, 40 on 3, 45");
        CHECK(spread_text(left, "io") == "1 1: 0 on 1, 7 on 2, 7");
        CHECK(spread_text(left, "a/b") == "none");
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("a rank's profile holds what it has done since the previous reading") {
    const pmpi::JobProfile profile{
        0,
        {{{}, {0, "main", 1, 10}, {1, "init", 1, 500}, {1, "step", 3, 30}}},
        {{{}, {0, "main", 1, 10}, {1, "init", 1, 500}, {1, "step", 5, 70}, {3, "new", 1, 2}}}};
    CHECK(spread_text(profile, "main") == "0 1: 42 on 0, 42 on 0, 42");
    CHECK(spread_text(profile, "main/step") == "2 1: 42 on 0, 42 on 0, 42");
    CHECK(spread_text(profile, "main/init") == "none");
    const std::string bytes = profile.encode();
    CHECK_THROWS(pmpi::JobProfile::decode(bytes.substr(0, bytes.size() - 1)));
}
