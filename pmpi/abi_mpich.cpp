#include "pmpi/abi.hpp"

// An MPICH that was built without mpi_f08 lacks these.
#pragma weak MPI_F08_STATUS_IGNORE
#pragma weak MPI_F08_STATUSES_IGNORE

namespace stepprof::pmpi {

bool is_ignored_in_fortran(const MPI_Fint* status) noexcept {
    const void* address = status;
    return status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE ||
           (&MPI_F08_STATUS_IGNORE != nullptr &&
            (address == MPI_F08_STATUS_IGNORE || address == MPI_F08_STATUSES_IGNORE));
}

} // namespace stepprof::pmpi
