#include "analysis/statistics/growth_model.hpp"
#include "analysis/statistics/rank_test.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/simulation.hpp"

#include <bit>

using namespace stepprof;
using test::near;
using Values = std::vector<double>;

namespace {

/// By trying every way to deal the values to the two sides.
double permutation_p(const Values& values, unsigned first) {
    const auto distance = [&](unsigned chosen) {
        double excess = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            for (std::size_t j = 0; j < values.size(); ++j) {
                if ((chosen >> i & 1U) > (chosen >> j & 1U) && values[i] != values[j]) {
                    excess += values[i] > values[j] ? 1 : -1;
                }
            }
        }
        return std::abs(excess);
    };
    const double observed = distance((1U << first) - 1);
    double ways = 0;
    double as_far = 0;
    for (unsigned chosen = 0; chosen < 1U << values.size(); ++chosen) {
        if (std::popcount(chosen) == static_cast<int>(first)) {
            ++ways;
            as_far += distance(chosen) >= observed ? 1 : 0;
        }
    }
    return as_far / ways;
}

} // namespace

TEST_CASE("the rank test is exact with and without ties") {
    test::Noise noise{2};
    for (unsigned trial = 0; trial < 60; ++trial) {
        const unsigned first = 1 + trial % 5;
        Values values = noise.wandering(first + 1 + trial % 6, 1, 0.5);
        for (double& value : values) {
            value = trial < 30 ? value : std::round(value);
        }
        const std::span all{values};
        CAPTURE(values, first);
        CHECK_THAT(analysis::RankTest(first, values.size() - first)
                       .p_value(all.first(first), all.subspan(first)),
                   near(permutation_p(values, first)));
    }
}

TEST_CASE("the interval of a ratio holds the truth at least 95 times in 100") {
    const std::size_t repeats = GENERATE(4U, 10U, 40U);
    const analysis::RankTest test{repeats, repeats};
    test::Noise noise{3};
    int held = 0;
    int bounded = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const Values before = noise.wandering(repeats, 0.1, 0);
        const auto interval = test.ratio(before, noise.wandering(repeats, 0.1, 0)).interval.value();
        held += interval.low <= 1 && 1 <= interval.high ? 1 : 0;
        bounded += 1 <= interval.at_most ? 1 : 0;
    }
    CHECK(held >= 1880); // Two standard errors of this count below 95%.
    CHECK(held <= 1960);
    CHECK(bounded >= 1880);
    CHECK(bounded <= 1960);
    CHECK_FALSE(analysis::RankTest(3, 3).ratio(Values{1, 2, 3}, Values{4, 5, 6}).interval);
}

TEST_CASE("more regions need more repeats after Holm's adjustment") {
    CHECK(analysis::holm({0.5, 0.125, 0.0625, 0.15625}) == Values{0.5, 0.375, 0.25, 0.375});
    for (const auto& [regions, repeats] : {std::pair{1, 4U}, {10, 6U}, {100, 8U}, {1000, 9U}}) {
        CHECK(analysis::repeats_to_reach(0.05 / regions) == repeats);
    }
}

TEST_CASE("of 1000 identical pairs at most 10 fail the gate and at least 900 pass") {
    const test::GateScore score = test::simulate_gates(1000, 0);
    CHECK(score.failed <= 10);
    CHECK(score.passed >= 900);
}

TEST_CASE("of 1000 slowdowns of 7 percent the gate names at least 950") {
    const test::GateScore score = test::simulate_gates(1000, 0.07);
    CHECK(score.named >= 950);
    CHECK(score.passed == 0);
}

TEST_CASE("flat and noisy costs are not said to grow") {
    test::Noise noise{4};
    int growing = 0;
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<analysis::Measurement> points;
        for (const double x : {2, 4, 8, 16, 32}) {
            points.push_back({x, 1 + 0.02 * noise.normal()});
        }
        growing += analysis::fit_growth(points).factor != 0 ? 1 : 0;
    }
    CHECK(growing <= 4);
}
