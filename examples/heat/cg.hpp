#pragma once

#include "grid.hpp"

namespace heat {

/// Takes implicit Euler steps, solving (1 - diffusion * Laplacian) u' = u by conjugate gradients.
class Stepper {
public:
    /// With `fused`, each dot product is taken in the sweep that computes its operands, so that an
    /// iteration reads the grids in three sweeps rather than six.
    Stepper(std::size_t n, double diffusion, bool fused);

    void advance(Grid& u);

private:
    double apply_and_dot();
    double update_and_dot(Grid& u, double alpha);

    double diffusion_;
    bool fused_;
    Grid residual_;
    Grid direction_;
    Grid product_;
};

} // namespace heat
