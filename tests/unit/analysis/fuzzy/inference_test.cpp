#include "analysis/fuzzy/inference.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/rule_samples.hpp"

#include <cmath>
#include <random>

using namespace stepprof;
using namespace stepprof::test;

namespace {

using fuzzy::Defuzzifier;

double furnace_at(double roomtemp, Defuzzifier defuzzifier = Defuzzifier::Centroid) {
    const auto base = fuzzy::parse_rules(kFurnaceRules, "furnace");
    return evaluate(base, {{"roomtemp", roomtemp}}, defuzzifier).outputs.at("furnace").value();
}

/// Of sets over the range from 0 to 10.
double crisp_value(const std::vector<fuzzy::Set>& sets, const std::vector<double>& levels,
                   Defuzzifier defuzzifier) {
    return defuzzify({"y", 0, 10, sets}, levels, defuzzifier).value();
}

/// By the midpoint rule, with a membership function of its own. Whole numbers fall between
/// samples, so a vertical edge costs no accuracy.
double sampled_centroid(const std::vector<fuzzy::Set>& sets, const std::vector<double>& levels) {
    constexpr int samples = 4000;
    double area = 0;
    double moment = 0;
    for (int i = 0; i < samples; ++i) {
        const double x = 10 * (i + 0.5) / samples;
        double height = 0;
        for (std::size_t k = 0; k < sets.size(); ++k) {
            const double rising =
                x < sets[k].top_low ? 1 - (sets[k].top_low - x) / sets[k].left : 1;
            const double falling =
                x > sets[k].top_high ? 1 - (x - sets[k].top_high) / sets[k].right : 1;
            height = std::max(height, std::min({rising, falling, levels[k]}));
        }
        area += height;
        moment += height * x;
    }
    return moment / area;
}

} // namespace

TEST_CASE("the furnace rules give their worked values") {
    const std::map<double, double> worked{{10, 0.966667}, {45, 0.686667}, {55, 0.648404},
                                          {65, 0.5},      {75, 0.321154}, {90, 0.033333}};
    for (const auto& [roomtemp, furnace] : worked) {
        CHECK_THAT(furnace_at(roomtemp), near(furnace, 1e-6));
    }
}

TEST_CASE("the contract rules give their worked values") {
    const auto base = fuzzy::parse_rules(kContractRules, "contract");
    const std::map<double, double> worked{{0, 1},        {4, 1}, {5, 0.710526}, {6, 0.5},
                                          {7, 0.289474}, {8, 0}, {50, 0}};
    for (const auto& [distance, contract] : worked) {
        const auto result = evaluate(base, {{"distanceFromCentroid", distance}});
        CHECK_THAT(result.outputs.at("contract").value(), near(contract, 1e-6));
    }
}

TEST_CASE("a fuzzy input is clamped to its range") {
    CHECK(furnace_at(-40) == furnace_at(0));
    CHECK(furnace_at(1e6) == furnace_at(100));
    CHECK(furnace_at(HUGE_VAL) == furnace_at(100));
}

TEST_CASE("the exact centroid agrees with numerical integration") {
    for (unsigned seed = 1; seed <= 100; ++seed) {
        std::mt19937 random{seed};
        const auto below = [&](unsigned limit) { return static_cast<double>(random() % limit); };
        std::vector<fuzzy::Set> sets(1 + seed % 6);
        std::vector<double> levels;
        for (fuzzy::Set& set : sets) {
            do {
                const double start = below(15) - 3;
                set = {"", start, start + below(3), below(6), below(6)};
            } while (std::min(10.0, set.top_high + set.right) <=
                     std::max(0.0, set.top_low - set.left));
            levels.push_back((1 + below(10)) / 10);
        }
        CAPTURE(seed);
        CHECK_THAT(crisp_value(sets, levels, Defuzzifier::Centroid),
                   near(sampled_centroid(sets, levels), 1e-4));
    }
}

TEST_CASE("the height defuzzifier weighs the middles of the tops") {
    CHECK_THAT(furnace_at(45, Defuzzifier::Height), near((1 * 1 + 0.5 * 0.5) / 1.5));
    // Only the top from 8 to 10 is within the range.
    CHECK_THAT(
        crisp_value({{"", 1, 3, 1, 5}, {"", 8, 20, 1, 0}}, {0.25, 0.75}, Defuzzifier::Height),
        near(0.25 * 2 + 0.75 * 9));
}

TEST_CASE("the mean of maxima takes each highest place once") {
    constexpr auto maxima = Defuzzifier::MeanOfMaxima;
    CHECK_THAT(furnace_at(45, maxima), near(1));
    CHECK_THAT(furnace_at(75, maxima), near(0.0125));
    // Plateaus from 0 to 3, of two sets that overlap, and from 9 to 10. The levels tie but for
    // rounding.
    CHECK_THAT(crisp_value({{"", 0, 2, 0, 0}, {"", 1, 3, 0, 0}, {"", 9, 10, 0, 0}},
                           {0.3, 0.3, 0.1 + 0.2}, maxima),
               near((3 * 1.5 + 9.5) / 4));
    CHECK_THAT(crisp_value({{"", 2, 2, 1, 1}, {"", 7, 7, 1, 1}}, {1, 1}, maxima), near(4.5));
    // The second set reaches only 0.5 within the range.
    CHECK_THAT(crisp_value({{"", 2, 2, 1, 1}, {"", 11, 11, 2, 0}}, {0.6, 1}, maxima), near(2));
}

TEST_CASE("sets with no area still give a centroid") {
    CHECK_THAT(
        crisp_value({{"", 2, 2, 0, 0}, {"", 6, 6, 0, 0}}, {0.25, 0.75}, Defuzzifier::Centroid),
        near(5));
}

TEST_CASE("rounding fires no rule at the foot of a slope") {
    const fuzzy::Set half{"", 0.5, 0.5, 0.1, 0.1};
    CHECK(half.membership(0.4) == 0);
    CHECK(half.membership(0.6) == 0);
    CHECK_THAT(half.membership(0.4 + 1e-12), near(1e-11, 1e-14));
}

TEST_CASE("a rule that tests an output sees its defuzzified value") {
    const auto base = fuzzy::parse_rules(kChainedRules, "chain");
    // The centroid of stress is 8, where it is two thirds high.
    const auto result = evaluate(base, {{"load", 1}, {"budget", 90}});
    CHECK_THAT(result.outputs.at("stress").value(), near(8));
    CHECK_THAT(result.strengths[0], near(2.0 / 3));
    CHECK_THAT(result.outputs.at("nodes").value(), near(6));
    CHECK_THAT(evaluate(base, {{"load", 1}, {"budget", 10}}).strengths[0], near(0.1));

    const auto idle = evaluate(base, {{"load", 0.5}, {"budget", 90}, {"spare", 1}});
    CHECK(idle.strengths == std::vector<double>{0, 0});
    CHECK_FALSE(idle.outputs.at("stress").has_value());
    CHECK_FALSE(idle.outputs.at("nodes").has_value());
}

TEST_CASE("wrong inputs to a rule base are refused") {
    const auto base = fuzzy::parse_rules(kChainedRules, "chain");
    CHECK_THROWS_WITH(evaluate(base, {}), "no value is set for the inputs load, budget");
    CHECK_THROWS_WITH(evaluate(base, {{"Load", 1}}), has("did you mean load?"));
    CHECK_THROWS_WITH(evaluate(base, {{"stress", 1}}), has("'stress' is an output"));
    CHECK_THROWS_WITH(evaluate(base, {{"load", std::nan("")}}), has("not a number"));
    CHECK_THROWS_WITH(fuzzy::defuzzifier_named("centriod"), has("did you mean centroid?"));
}
