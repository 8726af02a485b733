// Blocked LU with partial pivoting, on MPI and BLAS. It dumps after each panel, declares its
// floating-point work, and checks its own answer. docs/contracts.md learns a contract from it.
//
//   mpirun -np 4 lu [N [NB]]        by default 2000 and 64

#include "factor.hpp"

#include <stepprof/stepprof.h>

#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>
#include <string_view>

#include <mpi.h>

namespace {

using Vector = std::vector<double>;

/// 0 unless it is a number from 1 to 40,000, beyond which a panel's cells overflow an int.
int size_in(std::string_view word) {
    int size = 0;
    const char* end = std::from_chars(word.begin(), word.end(), size).ptr;
    return end == word.end() && size > 0 && size <= 40'000 ? size : 0;
}

/// The product with `x` of the matrix whose cell in a row and a held column `cell` gives.
template <class Cell>
Vector times(const lu::Matrix& a, const Vector& x, Cell cell) {
    Vector product(x.size());
    int held = 0;
    for (const int column : a.columns) {
        for (int row = 0; row < a.n; ++row) {
            product[static_cast<std::size_t>(row)] +=
                cell(row, column, held) * x[static_cast<std::size_t>(column)];
        }
        ++held;
    }
    MPI_Allreduce(MPI_IN_PLACE, product.data(), a.n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return product;
}

/// |PAx - LUx| / (n eps |Ax|) for a random x, in the 2-norm. A sound factorisation keeps it near 1.
double scaled_residual(lu::Matrix& a, const std::vector<int>& pivots) {
    STEPPROF_FUNCTION();
    Vector x;
    for (int row = 0; row < a.n; ++row) {
        x.push_back(lu::entry(row, a.n));
    }
    Vector expected = times(a, x, [](int row, int column, int) { return lu::entry(row, column); });
    const Vector upper = times(a, x, [&a](int row, int column, int held) {
        return row <= column ? *a.at(row, held) : 0.0;
    });
    const Vector found = times(a, upper, [&a](int row, int column, int held) {
        return row > column ? *a.at(row, held) : (row == column ? 1.0 : 0.0);
    });
    double error = 0;
    double size = 0;
    for (std::size_t row = 0; row < x.size(); ++row) {
        std::swap(expected[row], expected[static_cast<std::size_t>(pivots[row])]);
        error = std::hypot(error, found[row] - expected[row]);
        size = std::hypot(size, expected[row]);
    }
    return error / (a.n * std::numeric_limits<double>::epsilon() * size);
}

} // namespace

int main(int count, char** words) {
    const int n = count > 1 ? size_in(words[1]) : 2000;
    const int block = count > 2 ? size_in(words[2]) : 64;
    if (n == 0 || block == 0 || count > 3) {
        std::fputs("usage: lu [N [NB]]\n", stderr);
        return 2;
    }
    int rank = 0;
    int ranks = 1;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    lu::Matrix a{n, std::min(block, n), rank, ranks};
    MPI_Barrier(MPI_COMM_WORLD);
    stepprof_dump("setup", 0);
    const double residual = scaled_residual(a, lu::factor(a));
    const bool passed = residual < 16;
    if (rank == 0) {
        std::printf("N %d, NB %d, %d ranks: scaled residual %.3g, %s\n", n, block, ranks, residual,
                    passed ? "PASSED" : "FAILED");
    }
    MPI_Finalize();
    return passed ? 0 : 1;
}
