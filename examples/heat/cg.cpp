// Each sweep times itself inside its parallel region, so every thread has its own figures, and
// they appear under the region that was open when the team started.

#include "cg.hpp"

#include "team.hpp"

#include <stepprof/stepprof.h>

#include <cmath>

namespace heat {
namespace {

constexpr double kTolerance = 1e-10;

double stencil_at(const Grid& x, std::size_t i, std::size_t j, double diffusion) {
    return (1 + 4 * diffusion) * x[i][j] -
           diffusion * (x[i - 1][j] + x[i + 1][j] + x[i][j - 1] + x[i][j + 1]);
}

/// This thread's share of a sweep over a grid. Returns the sum of what `point` returns.
template <class Point>
double sweep(const Grid& grid, Point&& point) {
    const std::size_t rows = grid.rows();
    const std::size_t n = grid.n();
    double sum = 0;
#pragma omp for schedule(static) nowait
    for (std::size_t i = 1; i <= rows; ++i) {
#pragma omp simd reduction(+ : sum)
        for (std::size_t j = 1; j <= n; ++j) {
            sum += point(i, j);
        }
    }
    return sum;
}

void stencil(const Grid& x, Grid& result, double diffusion) {
#pragma omp parallel
    {
        STEPPROF_SCOPE("stencil");
        sweep(x, [&](auto i, auto j) { return result[i][j] = stencil_at(x, i, j, diffusion); });
    }
}

double dot(const Grid& x, const Grid& y) {
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        STEPPROF_SCOPE("dot");
        sum = sweep(x, [&](auto i, auto j) { return x[i][j] * y[i][j]; });
    }
    return team::sum(sum);
}

/// y = a x + b y
void axpby(double a, const Grid& x, double b, Grid& y) {
#pragma omp parallel
    {
        STEPPROF_SCOPE("update");
        sweep(x, [&](auto i, auto j) { return y[i][j] = a * x[i][j] + b * y[i][j]; });
    }
}

} // namespace

Stepper::Stepper(std::size_t n, double diffusion, bool fused)
    : diffusion_{diffusion}, fused_{fused}, residual_{team::own_strip(n)},
      direction_{residual_}, product_{residual_} {}

double Stepper::apply_and_dot() {
    team::exchange_halo(direction_);
    if (!fused_) {
        stencil(direction_, product_, diffusion_);
        return dot(direction_, product_);
    }
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        STEPPROF_SCOPE("stencil");
        const double diffusion = diffusion_;
        sum = sweep(product_, [&](auto i, auto j) {
            product_[i][j] = stencil_at(direction_, i, j, diffusion);
            return direction_[i][j] * product_[i][j];
        });
    }
    return team::sum(sum);
}

double Stepper::update_and_dot(Grid& u, double alpha) {
    if (!fused_) {
        axpby(alpha, direction_, 1, u);
        axpby(-alpha, product_, 1, residual_);
        return dot(residual_, residual_);
    }
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        STEPPROF_SCOPE("update");
        sum = sweep(u, [&](auto i, auto j) {
            u[i][j] += alpha * direction_[i][j];
            residual_[i][j] -= alpha * product_[i][j];
            return residual_[i][j] * residual_[i][j];
        });
    }
    return team::sum(sum);
}

void Stepper::advance(Grid& u) {
    STEPPROF_FUNCTION();
    const double goal = kTolerance * kTolerance * dot(u, u);
    team::exchange_halo(u);
    stencil(u, residual_, diffusion_);
    axpby(1, u, -1, residual_);
    axpby(1, residual_, 0, direction_);

    STEPPROF_SCOPE("cg");
    int iterations = 0;
    double squared = dot(residual_, residual_);
    for (; squared > goal; ++iterations) {
        const double previous = squared;
        squared = update_and_dot(u, previous / apply_and_dot());
        axpby(1, residual_, squared / previous, direction_);
    }
    STEPPROF_VALUE("iterations", iterations);
    STEPPROF_VALUE("residual", std::sqrt(squared));
}

} // namespace heat
