#pragma once

// What a parallel launcher tells its processes through the environment.

#include <cstdint>
#include <optional>
#include <string>

namespace stepprof {

using Rank = std::int32_t;

struct JobPlace {
    Rank rank = 0;
    Rank ranks = 1;
    Rank ranks_on_node = 0; ///< 0 where that is not known.
};

/// This process's place under Open MPI, MPICH or Slurm. Nothing if none of them has started it.
std::optional<JobPlace> job_place();

/// What the processes of one run have in common.
struct RunKey {
    std::string text;
    /// Set where a later job may have the same text. This rank can then join a run only once.
    std::optional<Rank> seat = std::nullopt;
};

/// The key that every rank of this job arrives at, with no communication.
std::optional<RunKey> job_key();

/// Whether a program, by the name of its file, is a shell, a launcher, a daemon of one or the like.
bool only_starts_others(std::string_view program);

} // namespace stepprof
