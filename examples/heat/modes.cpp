#include "modes.hpp"

#include "team.hpp"

#include <stepprof/stepprof.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace heat {
namespace {

using std::numbers::pi;

constexpr std::size_t kMostWaves = 64;

/// One term of the sine series of a pulse from 0.2 to 0.5.
struct Wave {
    Wave(std::size_t number, std::size_t n) : shape(n + 2) {
        const double k = pi * static_cast<double>(number);
        const double spacing = 1 / static_cast<double>(n + 1);
        const double amplitude = 2 * (std::cos(0.2 * k) - std::cos(0.5 * k)) / k;
        eigenvalue = 2 - 2 * std::cos(k * spacing);
        for (std::size_t i = 1; i <= n; ++i) {
            shape[i] = amplitude * std::sin(k * spacing * static_cast<double>(i));
        }
    }

    std::vector<double> shape;
    double eigenvalue = 0;
};

} // namespace

Grid exact_solution(std::size_t n, double diffusion, int steps) {
    STEPPROF_FUNCTION();
    std::vector<Wave> waves;
    for (std::size_t number = 1; number <= std::min(n, kMostWaves); ++number) {
        waves.emplace_back(number, n);
    }

    Grid grid = team::own_strip(n);
    for (const Wave& down : waves) {
        std::vector<double> row(n + 2);
        for (const Wave& across : waves) {
            const double damping =
                std::pow(1 + diffusion * (down.eigenvalue + across.eigenvalue), -steps);
            for (std::size_t j = 1; j <= n; ++j) {
                row[j] += damping * across.shape[j];
            }
        }
        for (std::size_t i = 1; i <= grid.rows(); ++i) {
            for (std::size_t j = 1; j <= n; ++j) {
                grid[i][j] += down.shape[grid.rows_above() + i] * row[j];
            }
        }
    }
    return grid;
}

} // namespace heat
