#pragma once

#include "pmpi/job_profile.hpp"
#include "pmpi/mpi.hpp"

namespace stepprof::pmpi {

struct Summary {
    JobProfile job;
    JobProfile own;
    Rank rank = 0; ///< This and the next are of the communicator.
    Rank size = 1;
};

/// Collective over an intracommunicator: the profiles since the previous call on it. `now` is this
/// process's. Whatever fails, every rank sends and receives all its messages, so none is left
/// waiting. Nothing is returned if one had no memory for it, or MPI has returned an error.
std::optional<Summary> reduce(MPI_Comm comm, std::vector<LiveThread> now) noexcept;

} // namespace stepprof::pmpi
