#pragma once

// What `stepprof run` does so that the MPI calls of an unmodified program are recorded.

#include "utils/base/options.hpp"
#include "utils/cli/program_file.hpp"

namespace stepprof::cli {

/// Throws an Error if one of them is linked with an MPI that this stepprof has no wrappers for.
void require_wrappers_for(const std::vector<Binary>& binaries);

/// Whether a program is mpirun or its like.
bool is_launcher(const std::string& program);

/// Has every later command load the library that leads each process to the wrappers of its MPI.
/// A program that only probes for MPI's routines is spared, since it would find them there.
void preload_wrappers(const std::vector<Binary>& binaries);

/// Open MPI's launcher gives ranks on other nodes only the variables that it is told to. It can be
/// told by -x, also from a file, or by a list, and refuses to start if it finds both. This goes the
/// way that the user has, for as long as it lives.
class OpenMpiExports {
public:
    OpenMpiExports(const std::vector<std::string>& command,
                   const std::filesystem::path& run_directory);
    OpenMpiExports(const OpenMpiExports&) = delete;
    OpenMpiExports& operator=(const OpenMpiExports&) = delete;
    ~OpenMpiExports();

private:
    std::filesystem::path file_;
    std::string changed_; ///< The variable that has been extended, and what it held before.
    std::optional<std::string> before_;
};

/// The likeliest reason why a command recorded nothing, as a clause.
std::string why_nothing_was_recorded(const std::string& program, int status,
                                     const std::vector<Binary>& binaries,
                                     const RecordingOptions& options);

} // namespace stepprof::cli
