// A plucked string, by leapfrog steps. It knows nothing of stepprof:
//
//     stepprof cc -- g++ -std=c++20 -O2 wave.cpp -o wave && ./wave STEPS POINTS
//
// Each step calls advance once, and Field::at twice for each point, of 20,000 by default.

#include "fields.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>

using Field = fields::Field<double>;

// NOLINTBEGIN(misc-use-anonymous-namespace): it would be part of their names in a profile
namespace wave {

constexpr double kTimeStep = 0.5;

static double mode(double wave_number, std::size_t i) {
    return std::sin(wave_number * static_cast<double>(i));
}

static void advance(Field& height, Field& speed) {
    speed.assign(speed + kTimeStep * curvature(height));
    height.assign(height + kTimeStep * speed);
}

/// The steps turn a mode by a known angle, so the answer is known exactly.
static double largest_error(const Field& height, double wave_number, long steps) {
    const double angle = 2 * std::asin(kTimeStep * std::sin(wave_number / 2));
    const double amplitude =
        std::cos((static_cast<double>(steps) + 0.5) * angle) / std::cos(angle / 2);
    double error = 0;
    for (std::size_t i = 1; i <= height.size(); ++i) {
        error = std::max(error, std::abs(height[i] - amplitude * mode(wave_number, i)));
    }
    return error;
}

} // namespace wave
// NOLINTEND(misc-use-anonymous-namespace)

int main(int count, char** words) {
    const long steps = count > 1 ? std::strtol(words[1], nullptr, 10) : 10;
    const long points = count > 2 ? std::strtol(words[2], nullptr, 10) : 20'000;
    if (steps < 0 || points < 1) {
        static_cast<void>(std::fputs("usage: wave [STEPS [POINTS]]\n", stderr));
        return EXIT_FAILURE;
    }
    const double wave_number = 40 * std::numbers::pi / static_cast<double>(points + 1);
    Field height{static_cast<std::size_t>(points)};
    Field speed{static_cast<std::size_t>(points)};
    height.assign(fields::Formula{[=](std::size_t i) { return wave::mode(wave_number, i); }});
    for (long step = 0; step < steps; ++step) {
        wave::advance(height, speed);
    }
    const bool passed = wave::largest_error(height, wave_number, steps) < 1e-8;
    std::printf("height %.12f %s\n", height[1], passed ? "PASSED" : "FAILED");
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
