#pragma once

// What the standard leaves to MPICH. pmpi/openmpi/abi.hpp describes these functions.

#include "pmpi/mpi.hpp"

#include <cstdint>

// An MPICH that was built without mpi_f08 lacks these.
#pragma weak MPI_F08_STATUS_IGNORE
#pragma weak MPI_F08_STATUSES_IGNORE

namespace stepprof::pmpi {

inline constexpr const char* kOtherMpi = "Open MPI";

inline std::int64_t bytes_in(const MPI_Status& status) noexcept {
    const std::int64_t high = static_cast<std::uint32_t>(status.count_hi_and_cancelled) >> 1U;
    return high << 32 | static_cast<std::uint32_t>(status.count_lo);
}

inline bool is_cancelled(const MPI_Status& status) noexcept {
    return (status.count_hi_and_cancelled & 1) != 0;
}

inline bool is_ignored_in_fortran(const MPI_Fint* status) noexcept {
    const void* address = status;
    return status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE ||
           (&MPI_F08_STATUS_IGNORE != nullptr &&
            (address == MPI_F08_STATUS_IGNORE || address == MPI_F08_STATUSES_IGNORE));
}

} // namespace stepprof::pmpi
