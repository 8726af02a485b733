#pragma once

// What the standard leaves to each implementation. abi_openmpi.cpp and abi_mpich.cpp answer it.

#include "pmpi/mpi.hpp"

namespace stepprof::pmpi {

/// Whether this is MPI_STATUS_IGNORE or MPI_STATUSES_IGNORE of any Fortran binding.
bool is_ignored_in_fortran(const MPI_Fint* status) noexcept;

} // namespace stepprof::pmpi
