#include "analysis/render/tables.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/simulation.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;
using Kind = analysis::Pattern::Kind;

namespace {

/// Of 200 series of 200 steps with wandering noise, those in which just what is `wanted` is found.
int found_in_noise(const std::function<double(std::size_t)>& level, Kind kind,
                   const std::function<bool(const analysis::Pattern&)>& wanted) {
    test::Noise noise{5};
    int found = 0;
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<double> series = noise.wandering(200, 0.03, 0.7);
        for (std::size_t step = 0; step < series.size(); ++step) {
            series[step] *= level(step);
        }
        const auto patterns = analysis::find_patterns(series, 0.05).found;
        found += patterns.size() == 1 && patterns[0].kind == kind && wanted(patterns[0]) ? 1 : 0;
    }
    return found;
}

analysis::StepSeries planted_steps(int steps) {
    analysis::StepSeriesBuilder builder{{}};
    for (Nanoseconds step = 0; step < steps; ++step) {
        builder.add(test::snapshot_of({2 * step, "solve", 10 * step},
                                      {{"steady", 20 * kMillisecond},
                                       {"forces", (step < 25 ? 10 : 15) * kMillisecond},
                                       {"lists", (100 + step) * 50 * kMicrosecond}}));
        builder.add(test::snapshot_of({2 * step + 1, "output", 10 * step},
                                      {{"write", (step % 8 == 7 ? 30 : 1) * kMillisecond}}));
    }
    return std::move(builder).finish();
}

} // namespace

TEST_CASE("at least 95 of 100 wandering series with no change have no finding") {
    const auto length = GENERATE(20U, 100U, 1000U);
    const double carried = GENERATE(0.0, 0.7);
    const double deviation = GENERATE(0.03, 0.15);
    test::Noise noise{6};
    int quiet = 0;
    for (int trial = 0; trial < 200; ++trial) {
        quiet +=
            analysis::find_patterns(noise.wandering(length, deviation, carried), 0.05).found.empty()
                ? 1
                : 0;
    }
    CAPTURE(length, carried, deviation);
    CHECK(quiet >= 190);
}

TEST_CASE("a shift and a trend and a period are each found as what they are") {
    CHECK(found_in_noise(
              [](std::size_t step) { return step < 120 ? 1 : 1.2; }, Kind::Shift,
              [](const auto& shift) { return shift.first >= 118 && shift.first <= 122; }) >= 180);
    CHECK(found_in_noise(
              [](std::size_t step) { return 1 + 0.002 * static_cast<double>(step); }, Kind::Trend,
              [](const auto& trend) { return trend.after > 1.25 * trend.before; }) >= 180);
    CHECK(found_in_noise(
              [](std::size_t step) { return step % 25 == 24 ? 2 : 1; }, Kind::Periodic,
              [](const auto& spike) { return spike.period == 25 && spike.first == 24; }) >= 180);
}

TEST_CASE("a curve that flattens out is a trend and no shift") {
    CHECK(found_in_noise(
              [](std::size_t step) { return 1 + 3 * std::exp(-0.025 * static_cast<double>(step)); },
              Kind::Trend, [](const auto& trend) { return trend.after < trend.before; }) >= 180);
}

TEST_CASE("spikes that begin late are dated from their first") {
    CHECK(found_in_noise(
              [](std::size_t step) { return step >= 120 && step % 15 == 0 ? 5 : 1; },
              Kind::Periodic,
              [](const auto& spike) { return spike.period == 15 && spike.first == 120; }) >= 180);
}

TEST_CASE("spikes that get taller are told apart") {
    std::vector<double> series = test::Noise{7}.wandering(100, 0.01, 0);
    for (std::size_t step = 0; step < series.size(); step += 5) {
        series[step] += step < 60 ? 8 : 24;
    }
    const auto found = analysis::find_patterns(series, 0.05).found;
    REQUIRE(found.size() == 2);
    CHECK(std::tuple{found[0].last, found[1].first} == std::tuple{55U, 60U});
    CHECK_THAT(found[1].after, test::near(25, 0.1));
}

TEST_CASE("the shifts into and out of a slow spell add up to its cost") {
    std::vector<double> series(100, 1);
    std::fill_n(series.begin() + 20, 10, 3);
    const auto found = analysis::find_patterns(series, 0.05).found;
    REQUIRE(found.size() == 2);
    CHECK_THAT(found[0].added + found[1].added, test::near(20));
}

TEST_CASE("one slow step is an outlier and no change") {
    std::vector<double> series = test::Noise{7}.wandering(100, 0.01, 0);
    const std::size_t step = GENERATE(0U, 50U, 99U);
    series[step] = 40;
    const analysis::Patterns patterns = analysis::find_patterns(series, 0.05);
    CHECK(patterns.found.empty());
    CHECK(patterns.outliers == std::vector{step});
}

TEST_CASE("where phases count their own steps a change names its phase") {
    analysis::StepSeriesBuilder builder{{}};
    for (Nanoseconds index = 0; index < 40; ++index) {
        builder.add(test::snapshot_of({index, index < 20 ? "warm" : "solve", index % 20},
                                      {{"a", index < 25 ? kSecond : 2 * kSecond}}));
    }
    CHECK_THAT(
        render::changes_table(analysis::find_changes(std::move(builder).finish(), 0.05), 0, {}),
        test::has("slower from step 5 of phase solve"));
}

TEST_CASE("changes are told by region and in the program's own step numbers") {
    const analysis::Changes changes = analysis::find_changes(planted_steps(60), 0.05);
    CHECK(changes.examined == 4);
    CHECK(changes.rows.size() == 3);
    test::check_golden("changes.txt", render::changes_table(changes, 0, {.width = 100}));
    CHECK(analysis::find_changes(planted_steps(60), 0.6).rows.size() == 1);
    CHECK_THROWS_WITH(analysis::find_changes(planted_steps(7), 0.05), test::has("it has 7 steps"));
}
