#include "factor.hpp"

#include "blas.hpp"

#include <stepprof/stepprof.h>

#include <mpi.h>

namespace lu {
namespace {

constexpr int kNext = 1;
constexpr double kOne = 1;
constexpr double kMinusOne = -1;

/// The columns that are being eliminated, from the diagonal down.
struct Panel {
    int first = 0;
    int width = 0;
    int height = 0;
    int* pivots = nullptr;
    double* cells = nullptr;
};

void factor_panel(Matrix& a, const Panel& panel) {
    STEPPROF_FUNCTION();
    const int held = a.held_before(panel.first);
    double flops = 0;
    for (int j = 0; j < panel.width; ++j) {
        const int row = panel.first + j;
        const int rows = a.n - row;
        panel.pivots[j] = row + idamax_(&rows, a.at(row, held + j), &kNext) - 1;
        dswap_(&panel.width, a.at(row, held), &a.n, a.at(panel.pivots[j], held), &a.n);

        const int below = rows - 1;
        const int right = panel.width - j - 1;
        const double reciprocal = 1 / *a.at(row, held + j);
        dscal_(&below, &reciprocal, a.at(row + 1, held + j), &kNext);
        if (right > 0) {
            dger_(&below, &right, &kMinusOne, a.at(row + 1, held + j), &kNext,
                  a.at(row, held + j + 1), &a.n, a.at(row + 1, held + j + 1), &a.n);
        }
        flops += below * (1 + 2.0 * right);
    }
    for (int j = 0; j < panel.width; ++j) {
        std::copy_n(a.at(panel.first, held + j), panel.height,
                    panel.cells + std::ptrdiff_t{j} * panel.height);
    }
    STEPPROF_VALUE("flops", flops);
}

void share_panel(const Matrix& a, const Panel& panel) {
    STEPPROF_FUNCTION();
    const int owner = a.owner(panel.first);
    MPI_Bcast(panel.pivots, panel.width, MPI_INT, owner, MPI_COMM_WORLD);
    MPI_Bcast(panel.cells, panel.width * panel.height, MPI_DOUBLE, owner, MPI_COMM_WORLD);
}

void exchange_rows(Matrix& a, const Panel& panel) {
    STEPPROF_FUNCTION();
    const int panel_begin = a.held_before(panel.first);
    const int panel_end = a.held_before(panel.first + panel.width);
    for (int held = 0; held < std::ssize(a.columns); ++held) {
        const bool done = panel_begin <= held && held < panel_end;
        for (int j = 0; j < panel.width && !done; ++j) {
            std::swap(*a.at(panel.first + j, held), *a.at(panel.pivots[j], held));
        }
    }
}

void update_trailing(Matrix& a, const Panel& panel) {
    STEPPROF_FUNCTION();
    const int next = panel.first + panel.width;
    const int held = a.held_before(next);
    const int columns = a.held_before(a.n) - held;
    const int rows = a.n - next;
    if (columns > 0) {
        dtrsm_("L", "L", "N", "U", &panel.width, &columns, &kOne, panel.cells, &panel.height,
               a.at(panel.first, held), &a.n, 1, 1, 1, 1);
        dgemm_("N", "N", &rows, &columns, &panel.width, &kMinusOne, panel.cells + panel.width,
               &panel.height, a.at(panel.first, held), &a.n, &kOne, a.at(next, held), &a.n, 1, 1);
    }
    STEPPROF_VALUE("flops", (2.0 * rows + panel.width) * panel.width * columns);
}

} // namespace

std::vector<int> factor(Matrix& a) {
    const auto n = static_cast<std::size_t>(a.n);
    std::vector<int> pivots(n);
    std::vector<double> cells(n * static_cast<std::size_t>(a.block));
    for (int first = 0; first < a.n; first += a.block) {
        const Panel panel{first, std::min(a.block, a.n - first), a.n - first, pivots.data() + first,
                          cells.data()};
        if (a.owner(first) == a.rank) {
            factor_panel(a, panel);
        }
        share_panel(a, panel);
        exchange_rows(a, panel);
        update_trailing(a, panel);
        stepprof_dump("factor", first / a.block + 1);
    }
    return pivots;
}

} // namespace lu
