#pragma once

// What `stepprof run` does so that the MPI calls of an unmodified program are recorded.

#include "utils/cli/program_file.hpp"

namespace stepprof::cli {

/// Throws an Error if one of them is linked with an MPI that this stepprof has no wrappers for.
void require_wrappers_for(const std::vector<Binary>& binaries);

/// Has every later command load the library that leads each process to the wrappers of its MPI.
void preload_wrappers();

/// Open MPI gives ranks on other nodes only the variables that it is told to. This tells it,
/// through a file in the run directory, since its list of variables cannot be combined with a
/// user's -x.
class OpenMpiExports {
public:
    explicit OpenMpiExports(const std::filesystem::path& run_directory);
    OpenMpiExports(const OpenMpiExports&) = delete;
    OpenMpiExports& operator=(const OpenMpiExports&) = delete;
    ~OpenMpiExports();

private:
    std::filesystem::path file_;
    std::string changed_; ///< The variable that has been extended, and what it held before.
    std::optional<std::string> before_;
};

/// The likeliest reason why a command recorded nothing, as a clause.
std::string why_nothing_was_recorded(const std::string& program,
                                     const std::vector<Binary>& binaries, bool with_mpi);

} // namespace stepprof::cli
