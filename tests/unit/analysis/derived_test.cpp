// What a report derives from a profile: metrics, callers and compensated times.

#include "analysis/query/metric.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/snapshots.hpp"

#include <span>

using namespace stepprof;
using test::has;

TEST_CASE("a metric is a formula of counters and time and calls") {
    model::Snapshot snapshot = test::snapshot_of({}, {{"a", 2 * kSecond, 4}, {"a/b", kSecond}});
    snapshot.counters = {"INS", "perf::TASK-CLOCK", "gone"};
    snapshot.samples.at(0).counts = {60, 20, model::kNotMeasured};
    snapshot.samples.at(1).counts = {40, 30, model::kNotMeasured};
    const analysis::Profile profile = test::reading_of({snapshot}).profile;
    const auto value = [&profile](const char* definition, bool inclusive = false) {
        return analysis::Metric{definition, profile}.of(profile.sections.at(0).rows.at(0),
                                                        inclusive);
    };
    CHECK(value("x=INS/perf::TASK-CLOCK") == 3.0);
    CHECK(value("x=INS/perf::TASK-CLOCK", true) == 2.0);
    CHECK(value("x = INS - perf::TASK-CLOCK-1e1 * -(time + calls) / 3") == 60.0);
    CHECK_FALSE(value("x=gone+1"));
    CHECK_FALSE(value("x=1/(calls-4)"));

    CHECK_THROWS_WITH(value("INS/time"), has("is not a name and a formula"));
    CHECK_THROWS_WITH(value("x=INST"),
                      has("nothing known begins at 'INST'; it may use time, calls, INS"));
    CHECK_THROWS_WITH(value("x=(INS"), has("a bracket is not closed"));
    CHECK_THROWS_WITH(value("x=INS time"), has("an operator is needed"));
}

TEST_CASE("the callers of a region share out its calls and its time") {
    analysis::Query query;
    query.callers = true;
    const analysis::Profile profile =
        test::reading_of(
            {test::snapshot_of(
                {}, {{"a", 1}, {"a/dot", 30, 3}, {"b", 1}, {"b/cg", 1}, {"b/cg/dot", 50, 5}})},
            query)
            .profile;
    std::string text;
    for (const analysis::Row& row : std::span{profile.sections.at(0).rows}.first(4)) {
        for (const std::string& name : profile.names(row)) {
            text += name + " ";
        }
        text += std::to_string(row.calls) + "x " + std::to_string(row.exclusive) + "; ";
    }
    CHECK(text == "dot 8x 80; cg dot 5x 50; b cg dot 5x 50; a dot 3x 30; ");
}

TEST_CASE("compensation takes out the inner cost of a region and the outer cost of its callees") {
    model::Snapshot snapshot =
        test::snapshot_of({}, {{"a", 90 * kMillisecond, 1}, {"a/b", 50 * kMillisecond, 1'000'000}});
    snapshot.processes.at(0).timer_cost_inner = 20;
    snapshot.processes.at(0).timer_cost_outer = 50;
    CHECK_THAT(analysis::timer_cost_warnings(test::reading_of({snapshot}).profile).at(0),
               has("about 40% of the measured time of 'a / b'"));

    analysis::Query query;
    query.compensate = true;
    const auto rows = test::reading_of({snapshot}, query).profile.sections.at(0).rows;
    CHECK(rows.at(0).inclusive == 90 * kMillisecond - 20);
    CHECK(rows.at(0).exclusive == 60 * kMillisecond - 20);
    CHECK(rows.at(1).inclusive == 30 * kMillisecond);

    snapshot.processes.at(0).timer_cost_inner = snapshot.processes.at(0).timer_cost_outer = 500;
    CHECK(test::reading_of({snapshot}, query).profile.sections.at(0).rows.at(1).inclusive == 0);
    snapshot.processes.at(0).timer_cost_inner = snapshot.processes.at(0).timer_cost_outer = 1;
    CHECK(analysis::timer_cost_warnings(test::reading_of({snapshot}).profile).empty());
}
