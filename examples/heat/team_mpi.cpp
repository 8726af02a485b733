// Nothing here times MPI: the wrappers put each call under the region that is open.

#include "team.hpp"

#include <stepprof/stepprof.h>

#include <array>

#include <mpi.h>

namespace heat::team {
namespace {

int own_rank = 0;
int ranks = 1;

} // namespace

void join() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

void leave() {
    MPI_Finalize();
}

std::size_t rank() {
    return static_cast<std::size_t>(own_rank);
}

std::size_t size() {
    return static_cast<std::size_t>(ranks);
}

void exchange_halo(Grid& grid) {
    STEPPROF_SCOPE("halo");
    const int above = own_rank > 0 ? own_rank - 1 : MPI_PROC_NULL;
    const int below = own_rank + 1 < ranks ? own_rank + 1 : MPI_PROC_NULL;
    const auto n = static_cast<int>(grid.n());
    std::array<MPI_Request, 2> requests{};
    MPI_Irecv(&grid[0][1], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, requests.data());
    MPI_Irecv(&grid[grid.rows() + 1][1], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Send(&grid[1][1], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD);
    MPI_Send(&grid[grid.rows()][1], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD);
    std::array<MPI_Status, 2> statuses{};
    MPI_Waitall(2, requests.data(), statuses.data());
}

double sum(double own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

} // namespace heat::team
