#include "analysis/compare/speedup.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;
using test::near;
using test::reading_of;
using test::snapshot_of;

namespace {

analysis::Reading on_ranks(Rank ranks, const std::vector<test::Spent>& each) {
    std::vector<model::Snapshot> run;
    run.reserve(static_cast<std::size_t>(ranks));
    for (Rank rank = 0; rank < ranks; ++rank) {
        run.push_back(snapshot_of({0, "", 0, rank, ranks}, each));
    }
    return reading_of(run);
}

/// A tenth of its work is serial.
analysis::Reading amdahl(Rank ranks) {
    return on_ranks(ranks, {{"parallel", 5'760'000 / ranks}, {"serial", 640'000}});
}

} // namespace

TEST_CASE("speedup comes from the slowest thread and is against the fewest workers") {
    const auto two =
        reading_of({snapshot_of({}, {{"par", 400}, {"par", 300, 1, 1}, {"serial", 200}})});
    const auto four = reading_of({snapshot_of({}, {{"par", 100},
                                                   {"par", 200, 1, 1},
                                                   {"par", 1, 1, 2},
                                                   {"par/new", 1, 1, 3},
                                                   {"serial", 200}})});
    const analysis::Speedup result = analysis::speedup_profile({four, two});

    const analysis::Scaling& run = result.runs.points.at(1);
    CHECK(run.workers == 4);
    CHECK(run.speedup == 2.0);
    CHECK_FALSE(run.karp_flatt);
    const auto& rows = result.sections.at(0).rows;
    REQUIRE(rows.size() == 3);
    CHECK(rows[0].curve.points.at(1).efficiency == 1.0);
    CHECK(rows[1].path == std::vector<std::string>{"par", "new"});
    CHECK_FALSE(rows[1].curve.points.at(0).elapsed);
    CHECK_FALSE(rows[1].curve.points.at(1).speedup);
    CHECK(rows[2].curve.points.at(1).efficiency == 0.5);

    CHECK_THROWS_WITH(analysis::speedup_profile({two, two}), test::has("--param workers=N"));
}

TEST_CASE("a serial region has all the scaling loss and its share is the serial fraction") {
    const analysis::Speedup result = analysis::speedup_profile({amdahl(1), amdahl(8)});
    const analysis::Scaling& run = result.runs.points.at(1);
    CHECK_THAT(run.karp_flatt.value(), near(0.1));
    const analysis::SpeedupSection& section = result.sections.at(0);
    REQUIRE(section.losers.size() == 1);
    CHECK(section.losers[0].path.at(0) == "serial");
    CHECK_THAT(section.losers[0].curve.points[1].loss.value(), near(7 * 640.0 / (8 * 1360)));
    CHECK_THAT(run.loss.value(), near(7 * 640.0 / (8 * 1360)));
}

TEST_CASE("in weak scaling the loss is what a region has grown by") {
    const analysis::Speedup result = analysis::speedup_profile(
        {on_ranks(1, {{"work", 80}}), on_ranks(4, {{"work", 80}, {"MPI_Allreduce", 20}})},
        {.weak = true});
    CHECK_THAT(result.runs.points.at(1).efficiency.value(), near(0.8));
    CHECK_THAT(result.runs.points.at(1).speedup.value(), near(3.2));
    CHECK_THAT(result.sections.at(0).losers.at(0).curve.points[1].loss.value(), near(0.2));
}

TEST_CASE("an uneven start of MPI is in the run's speedup but is no region's loss") {
    const analysis::Reading two =
        reading_of({snapshot_of({0, "", 0, 0, 2}, {{"MPI_Init", 50}, {"work", 50}}),
                    snapshot_of({0, "", 0, 1, 2}, {{"MPI_Init", 1}, {"work", 50}})});
    const analysis::Speedup result = analysis::speedup_profile({on_ranks(1, {{"work", 100}}), two});
    CHECK(result.runs.points.at(1).speedup == 1.0);
    CHECK(result.sections.at(0).losers.empty());
    CHECK_THAT(result.warnings.back(), test::has("take 50.0% of the run at 2"));
}

TEST_CASE("repeats give their median and their spread") {
    const analysis::Scaling point =
        analysis::speedup_profile({on_ranks(1, {{"a", 100}}), on_ranks(2, {{"a", 90}}),
                                   on_ranks(2, {{"a", 50}}), on_ranks(2, {{"a", 60}})})
            .runs.points.at(1);
    CHECK(std::tuple{point.repeats, point.shortest, point.elapsed, point.longest} ==
          std::tuple{3, 50, 60, 90});
}

TEST_CASE("a prediction needs five points and shows its error on the last") {
    std::vector runs{amdahl(1), amdahl(2), amdahl(4), amdahl(8)};
    CHECK_THROWS_WITH(analysis::speedup_profile(runs, {.predict = 64}),
                      test::has("too few points"));

    runs.push_back(amdahl(16));
    const auto exact = analysis::speedup_profile(runs, {.predict = 64}).runs.prediction.value();
    CHECK(exact.elapsed == 730'000);
    CHECK_THAT(exact.held_out_error, near(0));

    runs.back() = on_ranks(16, {{"serial", 2'000'000}});
    CHECK_THAT(
        analysis::speedup_profile(runs, {.predict = 64}).runs.prediction.value().held_out_error,
        near(-0.5));
}
