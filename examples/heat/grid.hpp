#pragma once

#include <cstddef>
#include <vector>

namespace heat {

/// Temperatures on a strip of a plate of n by n points. Round it is a border, which is zero at the
/// plate's edges.
class Grid {
public:
    Grid(std::size_t n, std::size_t rows_above, std::size_t rows)
        : n_{n}, rows_above_{rows_above}, rows_{rows}, values_((rows + 2) * (n + 2)) {}

    [[nodiscard]] std::size_t n() const { return n_; }
    [[nodiscard]] std::size_t rows_above() const { return rows_above_; }
    [[nodiscard]] std::size_t rows() const { return rows_; }

    /// Rows and columns count from 1; 0 and the one after the last are the border.
    double* operator[](std::size_t row) { return &values_[row * (n_ + 2)]; }
    const double* operator[](std::size_t row) const { return &values_[row * (n_ + 2)]; }

private:
    std::size_t n_;
    std::size_t rows_above_;
    std::size_t rows_;
    std::vector<double> values_;
};

} // namespace heat
