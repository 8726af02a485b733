#pragma once

// What the standard leaves to Open MPI. pmpi/mpich/abi.hpp has the same functions.
//
// A status is read directly, since the application allocates it and so its layout is part of the
// ABI, the same in every language. Asking MPI would take as long as the rest of a wrapper.

#include "pmpi/mpi.hpp"

#include <cstdint>

namespace stepprof::pmpi {

/// How the version string of the MPI begins that these wrappers must not be linked with.
inline constexpr const char* kOtherMpi = "MPICH";

inline std::int64_t bytes_in(const MPI_Status& status) noexcept {
    return static_cast<std::int64_t>(status._ucount);
}

inline bool is_cancelled(const MPI_Status& status) noexcept {
    return status._cancelled != 0;
}

/// Whether this is MPI_STATUS_IGNORE or MPI_STATUSES_IGNORE of any Fortran binding.
inline bool is_ignored_in_fortran(const MPI_Fint* status) noexcept {
    return status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE;
}

} // namespace stepprof::pmpi
