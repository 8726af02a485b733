#include "utils/base/job.hpp"

#include "utils/base/file.hpp"
#include "utils/base/host.hpp"
#include "utils/base/launchers.hpp"
#include "utils/base/limits.hpp"
#include "utils/base/parse.hpp"

#include <algorithm>
#include <limits>

#include <sys/socket.h>
#include <unistd.h>

namespace stepprof {
namespace {

/// -1 for anything but a number that a Rank can hold.
Rank number_in(const char* name) {
    const std::int64_t number = to_integer(variable(name).value_or("")).value_or(-1);
    return 0 <= number && number <= std::numeric_limits<Rank>::max() ? static_cast<Rank>(number)
                                                                     : -1;
}

std::optional<std::pair<Launcher::Kind, JobPlace>> find_launcher() {
    for (const Launcher& launcher : kLaunchers) {
        const JobPlace place{number_in(launcher.rank), number_in(launcher.ranks),
                             std::max(0, number_in(launcher.ranks_on_node))};
        if (0 <= place.rank && place.rank < place.ranks && place.ranks <= kMaxRanks) {
            return std::pair{launcher.kind, place};
        }
    }
    return std::nullopt;
}

/// A run's files are readable by others, and some of what identifies a job is not for them.
std::string digest(const std::string& text) {
    return std::to_string(std::hash<std::string>{}(text));
}

std::optional<RunKey> open_mpi_key(const JobPlace& place) {
    const std::string job = variable("PMIX_NAMESPACE").value_or("");
    if (job.empty()) {
        return std::nullopt;
    }
    // Up to version 4 a namespace has only 16 bits of its own, but each job gets a random number.
    const std::string random = variable("OMPI_MCA_orte_precondition_transports").value_or("");
    return RunKey{"ompi-" + digest(job + random),
                  random.empty() ? std::optional{place.rank} : std::nullopt};
}

/// A step may be a shell, in which any number of programs are run.
std::optional<RunKey> slurm_key(const JobPlace& place) {
    const std::string job = variable("SLURM_JOB_ID").value_or("");
    const std::string step = variable("SLURM_STEP_ID").value_or("");
    if (job.empty() || step.empty()) {
        return std::nullopt;
    }
    return RunKey{"slurm-" + job + "." + step + "." +
                      std::to_string(std::max(0, number_in("SLURM_RESTART_COUNT"))),
                  place.rank};
}

std::string identity_of(pid_t pid) {
    return digest(pid_space() + std::to_string(pid) + "." +
                  std::to_string(process_start(pid).value_or(0)));
}

/// MPICH's launcher exports no name for the job. Its proxy on each node is at the other end of the
/// rank's socket, and all proxies are started with the address of the same mpiexec.
std::optional<RunKey> hydra_key(const JobPlace& place) {
    ucred proxy{};
    socklen_t size = sizeof proxy;
    if (getsockopt(number_in("PMI_FD"), SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0) {
        return std::nullopt;
    }
    const auto words =
        split(read_file("/proc/" + std::to_string(proxy.pid) + "/cmdline").value_or(""), '\0');
    const auto option = std::find(words.begin(), words.end(), "--control-port");
    if (words.end() - option < 2) {
        return std::nullopt;
    }
    if (place.ranks_on_node == place.ranks) {
        return RunKey{"hydra-" + identity_of(proxy.pid)};
    }
    return RunKey{"hydra-" + digest(option[1]) + "-" + std::to_string(place.ranks), place.rank};
}

} // namespace

std::optional<JobPlace> job_place() {
    const auto launcher = find_launcher();
    return launcher ? std::optional{launcher->second} : std::nullopt;
}

std::optional<RunKey> job_key() {
    const auto launcher = find_launcher();
    if (!launcher) {
        return std::nullopt;
    }
    const auto& [kind, place] = *launcher;
    std::optional<RunKey> key;
    if (kind != Launcher::Kind::Slurm) {
        key = kind == Launcher::Kind::OpenMpi ? open_mpi_key(place) : hydra_key(place);
    }
    key = key ? key : slurm_key(place);
    return key ? key
               : RunKey{"parent-" + identity_of(getppid()) + "-" + std::to_string(place.ranks),
                        place.rank};
}

bool only_starts_others(std::string_view program) {
    constexpr auto starters = std::to_array<std::string_view>(
        {"sh",      "bash",  "dash",    "zsh",    "ksh",     "csh",     "tcsh",   "fish",
         "env",     "time",  "timeout", "nice",   "nohup",   "setsid",  "stdbuf", "taskset",
         "numactl", "hwloc", "ssh",     "mpirun", "mpiexec", "orterun", "orted",  "prterun",
         "prted",   "hydra", "srun",    "aprun",  "jsrun",   "stepprof"});
    // As in mpirun.openmpi and hydra_pmi_proxy.
    const std::string_view stem = program.substr(
        0, program.starts_with("hydra_") || program.starts_with("hwloc-") ? 5 : program.find('.'));
    return std::find(starters.begin(), starters.end(), stem) != starters.end();
}

} // namespace stepprof
