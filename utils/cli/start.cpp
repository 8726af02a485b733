// The `stepprof` command links no MPI. Where a launcher has started it, it becomes the build of the
// analyzer for that launcher's MPI.

#include "utils/base/error.hpp"
#include "utils/base/host.hpp"
#include "utils/base/job.hpp"
#include "utils/base/launchers.hpp"
#include "utils/base/parse.hpp"
#include "utils/cli/crew.hpp"

#include <algorithm>
#include <array>

#include <unistd.h>

namespace stepprof::cli {
namespace {

/// A command that a rank of some other job runs has that job's variables too, and must not join it.
bool is_child_of_launcher() {
    constexpr auto launchers = std::to_array<std::string_view>(
        {"mpirun", "mpiexec", "orterun", "orted", "prte", "hydra_", "slurmstepd"});
    const std::string parent =
        read_file("/proc/" + std::to_string(getppid()) + "/comm").value_or("");
    return std::any_of(launchers.begin(), launchers.end(),
                       [&parent](std::string_view name) { return parent.starts_with(name); });
}

/// Slurm's own variables do not tell which MPI it serves.
std::optional<std::string> abi_of_launcher() {
    for (const Launcher& launcher : kLaunchers) {
        if (launcher.kind != Launcher::Kind::Slurm &&
            to_integer(variable(launcher.ranks).value_or("")) > 1) {
            return launcher.kind == Launcher::Kind::OpenMpi ? "openmpi" : "mpich";
        }
    }
    return std::nullopt;
}

} // namespace

int start(CommandLine run, const std::vector<std::string>& words) {
    const auto abi = abi_of_launcher();
    if (!abi || !can_be_split(words) || !is_child_of_launcher()) {
        return run(words);
    }
    std::vector<std::string> line{
        helper_path(STEPPROF_BIN_TO_HELPERS, "stepprof-analyzer-" + *abi)};
    line.insert(line.end(), words.begin(), words.end());
    std::vector<char*> arguments(line.size() + 1);
    std::transform(line.begin(), line.end(), arguments.begin(),
                   [](std::string& word) { return word.data(); });
    execv(arguments.front(), arguments.data());
    throw Error{system_failure("cannot run " + line.front()).what() +
                ("; build stepprof with " + *abi + ", or leave out the launcher")};
}

} // namespace stepprof::cli
