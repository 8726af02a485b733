#pragma once

// What a parallel launcher tells its processes through the environment.

#include <cstdint>

namespace stepprof {

using Rank = std::int32_t;

struct JobPlace {
    Rank rank = 0;
    Rank ranks = 1;
};

/// This process's place under Open MPI, MPICH or Slurm. Otherwise it is rank 0 of 1.
JobPlace job_place();

} // namespace stepprof
