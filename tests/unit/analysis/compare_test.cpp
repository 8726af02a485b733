#include "analysis/compare/diff.hpp"
#include "analysis/compare/speedup.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;
using analysis::Verdict;
using test::reading_of;
using test::snapshot_of;
using Names = std::vector<std::string>;

namespace {

analysis::Profile profile_of(const std::vector<test::Spent>& spent) {
    return reading_of({snapshot_of({}, spent)}).profile;
}

} // namespace

TEST_CASE("a diff ranks changes and never takes a missing region for zero") {
    const auto rows =
        analysis::compare({"a", {profile_of({{"same", 100}, {"old", 30}, {"slow", 10}})}},
                          {"b", {profile_of({{"same", 101}, {"new", 5}, {"slow", 90}})}}, false)
            .sections.at(0)
            .rows;
    REQUIRE(rows.size() == 4);
    CHECK(rows[0].path == Names{"slow"});
    CHECK(rows[0].change() == 80);
    CHECK(rows[0].verdict() == Verdict::Inconclusive);
    CHECK(rows[1].verdict() == Verdict::Removed);
    CHECK_FALSE(rows[1].after);
    CHECK(rows[2].verdict() == Verdict::Added);
    CHECK_FALSE(rows[2].before);
}

TEST_CASE("a diff sums threads and averages ranks and takes the median of repeats") {
    const auto two_ranks = reading_of({snapshot_of({0, "", 0, 0, 2}, {{"a", 10}, {"a", 20, 1, 1}}),
                                       snapshot_of({0, "", 0, 1, 2}, {{"a", 50}})});
    const analysis::DiffSide repeats{
        "b", {profile_of({{"a", 7}}), profile_of({{"a", 900}}), profile_of({{"a", 9}})}};
    const auto row =
        analysis::compare({"a", {two_ranks.profile}}, repeats, false).sections.at(0).rows.at(0);
    CHECK(row.before.value().exclusive == 40);
    CHECK(row.after.value().exclusive == 9);
}

TEST_CASE("parts of different lengths are compared per step") {
    std::vector<model::Snapshot> run;
    for (std::int64_t step = 0; step < 10; ++step) {
        run.push_back(snapshot_of({2 * step, "solve", step}, {{"a", step < 8 ? 10 : 25}}));
        run.push_back(snapshot_of({2 * step + 1, "io", step}, {{"b", 1}}));
    }
    const auto part = [&](const char* text) {
        analysis::Query query;
        query.selection = parse_part(text);
        return analysis::DiffSide{text, {reading_of(run, query).profile}};
    };
    const auto row =
        analysis::compare(part("@0:7"), part("solve@8:9"), true).sections.at(0).rows.at(0);
    CHECK(row.before.value().exclusive == 10);
    CHECK(row.after.value().exclusive == 25);
}

TEST_CASE("speedup comes from the slowest thread and is against the fewest workers") {
    const auto two =
        reading_of({snapshot_of({}, {{"par", 400}, {"par", 300, 1, 1}, {"serial", 200}})});
    const auto four = reading_of({snapshot_of({}, {{"par", 100},
                                                   {"par", 200, 1, 1},
                                                   {"par", 1, 1, 2},
                                                   {"par/new", 1, 1, 3},
                                                   {"serial", 200}})});
    const analysis::Speedup result = analysis::speedup_profile({four, two});

    const analysis::Scaling& run = result.runs.at(1).scaling;
    CHECK(run.workers == 4);
    CHECK(run.speedup == 2.0);
    REQUIRE(result.rows.size() == 3);
    CHECK(result.rows[0].points.at(1).efficiency == 1.0);
    CHECK(result.rows[1].path == Names{"par", "new"});
    CHECK_FALSE(result.rows[1].points.at(0).elapsed);
    CHECK_FALSE(result.rows[1].points.at(1).speedup);
    CHECK(result.rows[2].points.at(1).efficiency == 0.5);

    CHECK_THROWS_WITH(analysis::speedup_profile({two, two}), test::has("--param workers=N"));
}

TEST_CASE("idle workers do not lead a diff and are never added or removed") {
    const auto rows =
        analysis::compare({"a", {profile_of({{"work", 100}})}},
                          {"b", {profile_of({{"work", 60}, {"work", 50, 1, 1}, {"", 900, 0, 1}})}},
                          false)
            .sections.at(0)
            .rows;
    REQUIRE(rows.size() == 2);
    CHECK(rows[1].path.empty());
    CHECK(rows[1].verdict() == Verdict::Inconclusive);
}

TEST_CASE("several dumps of one step are one step and calls per step keep their fraction") {
    const auto part = reading_of({snapshot_of({0, "stage", 1}, {{"a", 10}}),
                                  snapshot_of({1, "stage", 1}, {{"a", 10}}),
                                  snapshot_of({2, "stage", 2}, {{"a", 10}})})
                          .profile;
    const analysis::Cost cost = analysis::compare({"a", {part}}, {"b", {part}}, true)
                                    .sections.at(0)
                                    .rows.at(0)
                                    .after.value();
    CHECK(cost.exclusive == 15);
    CHECK(cost.calls == 1.5);
}
