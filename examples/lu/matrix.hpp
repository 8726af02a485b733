#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lu {

/// A number from -0.5 to 0.5 that depends only on its place, so that any rank can make it.
inline double entry(int row, int column) {
    std::uint64_t bits =
        (static_cast<std::uint64_t>(row) << 32U) + static_cast<std::uint64_t>(column) + 1;
    for (int round = 0; round < 3; ++round) {
        bits *= 0x9e3779b97f4a7c15U;
        bits ^= bits >> 29U;
    }
    return static_cast<double>(bits >> 11U) * 0x1p-53 - 0.5;
}

/// One rank's columns of a square matrix. Panels of `block` columns are dealt to the ranks in turn.
struct Matrix {
    Matrix(int size, int block_width, int own_rank, int all_ranks)
        : n{size}, block{block_width}, rank{own_rank}, ranks{all_ranks} {
        for (int column = 0; column < n; ++column) {
            if (owner(column) != rank) {
                continue;
            }
            columns.push_back(column);
            for (int row = 0; row < n; ++row) {
                cells.push_back(entry(row, column));
            }
        }
    }

    [[nodiscard]] int owner(int column) const { return column / block % ranks; }

    /// How many of this rank's columns come before `column`.
    [[nodiscard]] int held_before(int column) const {
        return static_cast<int>(std::lower_bound(columns.begin(), columns.end(), column) -
                                columns.begin());
    }

    double* at(int row, int held) { return cells.data() + std::ptrdiff_t{held} * n + row; }

    int n;
    int block;
    int rank;
    int ranks;
    std::vector<int> columns; ///< The numbers of those that it holds.
    std::vector<double> cells;
};

} // namespace lu
