#pragma once

#include <cstddef>
#include <vector>

namespace heat {

/// Temperatures on a square of n by n points, inside a border that stays at zero.
class Grid {
public:
    explicit Grid(std::size_t n) : n_{n}, values_((n + 2) * (n + 2)) {}

    [[nodiscard]] std::size_t n() const { return n_; }

    /// Rows and columns run from 1 to n; 0 and n + 1 are the border.
    double* operator[](std::size_t row) { return &values_[row * (n_ + 2)]; }
    const double* operator[](std::size_t row) const { return &values_[row * (n_ + 2)]; }

private:
    std::size_t n_;
    std::vector<double> values_;
};

} // namespace heat
