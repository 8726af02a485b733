#pragma once

// Who works for a command: this machine's cores, or the ranks that a launcher has started.

#include "analysis/run/team.hpp"

#include <span>
#include <vector>

namespace stepprof::cli {

/// It shows progress on a terminal, once the work has taken a moment.
analysis::Crew crew();

/// From now on crew() has these workers, or with null the cores again.
void employ(analysis::Team* team);

/// Every job. Programs that are not forks of each other know one by its position here.
std::span<const analysis::Job> jobs();

using CommandLine = int (*)(const std::vector<std::string>& words);

/// Runs a command line and returns its status. The `stepprof` command has this from start.cpp, and
/// the MPI builds of the analyzer from start_mpi.cpp.
int start(CommandLine run, const std::vector<std::string>& words);

/// Whether a command line is one whose work can be split over ranks.
bool can_be_split(const std::vector<std::string>& words);

} // namespace stepprof::cli
