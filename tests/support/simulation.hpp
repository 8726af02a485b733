#pragma once

// Seeded noise that is the same with every standard library, and launches made of it.

#include "analysis/compare/diff.hpp"

#include <random>

namespace stepprof::test {

class Noise {
public:
    explicit Noise(std::uint64_t seed) : random_{seed} {}

    double normal();

    /// An AR(1) series about 1, in which each deviation keeps `carried` of the one before.
    std::vector<double> wandering(std::size_t length, double deviation, double carried);

private:
    std::mt19937_64 random_;
};

struct GateScore {
    int passed = 0;
    int failed = 0;
    int named = 0; ///< It failed, on the region that was slowed and no other.
};

/// Puts pairs of sets through a gate of 5%. A set has 10 launches of 50 equal regions, each of
/// which has its own noise of 2% per launch, and of 2% per step with 0.7 carried over 100 steps.
/// On the second side one region is slower by `slowdown`.
GateScore simulate_gates(int pairs, double slowdown);

} // namespace stepprof::test
