#include "tests/support/simulation.hpp"

#include "analysis/statistics/median.hpp"
#include "tests/support/snapshots.hpp"

#include <numbers>

namespace stepprof::test {
namespace {

constexpr int kRegions = 50;

analysis::DiffSide simulated_set(Noise& noise, int slowed, double slowdown) {
    constexpr double usual = 1e9;
    analysis::DiffSide side;
    for (int launch = 0; launch < 10; ++launch) {
        std::vector<Spent> spent;
        for (int region = 0; region < kRegions; ++region) {
            const double level =
                (1 + 0.02 * noise.normal()) * (region == slowed ? 1 + slowdown : 1);
            spent.push_back(
                {std::to_string(region),
                 std::llround(usual * level * analysis::mean(noise.wandering(100, 0.02, 0.7)))});
        }
        side.repeats.push_back(reading_of({snapshot_of({}, spent)}));
    }
    return side;
}

} // namespace

double Noise::normal() {
    constexpr double scale = 0x1p-32;
    const std::uint64_t bits = random_();
    const double radius = std::sqrt(-2 * std::log(static_cast<double>((bits >> 32U) + 1) * scale));
    return radius * std::cos(2 * std::numbers::pi * static_cast<std::uint32_t>(bits) * scale);
}

std::vector<double> Noise::wandering(std::size_t length, double deviation, double carried) {
    const double fresh = std::sqrt(1 - carried * carried);
    std::vector<double> series(length);
    double state = normal();
    for (double& value : series) {
        state = carried * state + fresh * normal();
        value = 1 + deviation * state;
    }
    return series;
}

GateScore simulate_gates(int pairs, double slowdown) {
    GateScore score;
    Noise noise{1};
    for (int pair = 0; pair < pairs; ++pair) {
        const int slowed = pair % kRegions;
        const analysis::DiffSide before = simulated_set(noise, slowed, 0);
        const analysis::Diff diff =
            analysis::compare(before, simulated_set(noise, slowed, slowdown), {.fail_above = 0.05});
        std::vector<std::string> named;
        for (const analysis::DiffRow& row : diff.sections.front().rows) {
            if (row.judgement.outcome == analysis::Outcome::Fail) {
                named.push_back(row.path.at(0));
            }
        }
        score.passed += diff.gate.outcome == analysis::Outcome::Pass ? 1 : 0;
        score.failed += diff.gate.outcome == analysis::Outcome::Fail ? 1 : 0;
        score.named += named == std::vector{std::to_string(slowed)} ? 1 : 0;
    }
    return score;
}

} // namespace stepprof::test
