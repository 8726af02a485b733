#pragma once

// Chooses one rank of each node to compare clocks. A collective call would hang a job in which only
// some ranks are profiled, so those that are find each other through the run directory. They all
// go by one list, which the first to finish links into place, and which holds only ranks that have
// said, from inside MPI_Init, that they are about to read it.

#include "utils/base/job.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stepprof::pmpi {

struct Candidacy {
    std::filesystem::path folder;
    std::string token; ///< Tells this process from every other.
};

/// Before MPI_Init. Nothing if another rank stands for the node already.
std::optional<Candidacy> stand_for_node(const char* run_directory, const char* node) noexcept;

/// After MPI_Init. The delegates' ranks in ascending order, or none unless this process is one.
std::vector<Rank> elect_delegates(const Candidacy& candidacy, const JobPlace& place) noexcept;

} // namespace stepprof::pmpi
