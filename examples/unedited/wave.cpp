// A plucked string, by leapfrog steps. It knows nothing of stepprof:
//
//     stepprof cc -- g++ -std=c++20 -O2 wave.cpp -o wave && ./wave STEPS
//
// Each step calls advance once, and Field::at twice for each of the 20,000 points.

#include "fields.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>

using Field = fields::Field<double>;

namespace wave {

constexpr std::size_t kPoints = 20'000;
constexpr double kTimeStep = 0.5;
constexpr double kWaveNumber = 40 * std::numbers::pi / (kPoints + 1);

static double mode(std::size_t i) {
    return std::sin(kWaveNumber * static_cast<double>(i));
}

static void advance(Field& height, Field& speed) {
    speed.assign(speed + kTimeStep * curvature(height));
    height.assign(height + kTimeStep * speed);
}

/// The steps turn a mode by a known angle, so the answer is known exactly.
static double largest_error(const Field& height, long steps) {
    const double angle = 2 * std::asin(kTimeStep * std::sin(kWaveNumber / 2));
    const double amplitude =
        std::cos((static_cast<double>(steps) + 0.5) * angle) / std::cos(angle / 2);
    double error = 0;
    for (std::size_t i = 1; i <= kPoints; ++i) {
        error = std::max(error, std::abs(height[i] - amplitude * mode(i)));
    }
    return error;
}

} // namespace wave

int main(int count, char** words) {
    const long steps = count > 1 ? std::strtol(words[1], nullptr, 10) : 10;
    Field height{wave::kPoints};
    Field speed{wave::kPoints};
    height.assign(fields::Formula{[](std::size_t i) { return wave::mode(i); }});
    for (long step = 0; step < steps; ++step) {
        wave::advance(height, speed);
    }
    const bool passed = wave::largest_error(height, steps) < 1e-8;
    std::printf("height %.12f %s\n", height[250], passed ? "PASSED" : "FAILED");
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
