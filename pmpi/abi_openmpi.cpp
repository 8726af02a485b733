#include "pmpi/abi.hpp"

namespace stepprof::pmpi {

/// mpi_f08 shares these with the older bindings.
bool is_ignored_in_fortran(const MPI_Fint* status) noexcept {
    return status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE;
}

} // namespace stepprof::pmpi
