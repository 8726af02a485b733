#pragma once

// The variables through which parallel launchers describe a job. This header needs no library.

#include <array>

namespace stepprof {

struct Launcher {
    enum class Kind { OpenMpi, Pmi, Slurm };

    Kind kind;
    const char* rank;
    const char* ranks;
    const char* ranks_on_node; ///< Empty where there is no such variable.
};

/// Slurm comes last, since mpirun inside an allocation inherits variables that describe its daemon.
inline constexpr std::array<Launcher, 3> kLaunchers{{
    {Launcher::Kind::OpenMpi, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {Launcher::Kind::Pmi, "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"},
    {Launcher::Kind::Slurm, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", ""},
}};

} // namespace stepprof
