#include "utils/cli/mpi_launch.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/host.hpp"
#include "utils/base/options.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/environment.hpp"
#include "utils/cli/preload.hpp"
#include "utils/cli/runtime_launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

/// The sonames of the MPIs that this build has wrappers for, between commas.
constexpr std::string_view kWrapped = STEPPROF_WRAPPED_MPIS;

bool is_an_mpi(const std::string& soname) {
    constexpr std::array starts{"libmpi.so.",  "libmpich.so.", "libmpi_gnu",
                                "libmpi_cray", "libmpi_intel", "libmpi_ibm."};
    return std::any_of(starts.begin(), starts.end(),
                       [&](const char* start) { return soname.starts_with(start); });
}

bool is_wrapped(const std::string& soname) {
    const auto wrapped = split(kWrapped, ',');
    return std::find(wrapped.begin(), wrapped.end(), soname) != wrapped.end();
}

bool links_mpi(const Binary& binary) {
    return std::any_of(binary.libraries.begin(), binary.libraries.end(), is_an_mpi);
}

/// Whether the command line or a file of parameters sets the list, which we then cannot extend.
bool has_fixed_list(const std::vector<std::string>& command) {
    std::vector<std::string> lines = command;
    const fs::path prefix = find_program(command.front()).value_or("").parent_path().parent_path();
    for (const fs::path& file :
         {fs::path{variable("HOME").value_or("")} / ".openmpi/mca-params.conf",
          prefix / "etc/openmpi-mca-params.conf",
          fs::path{"/etc/openmpi/openmpi-mca-params.conf"}}) {
        const auto more = split(read_file(file).value_or(""), '\n');
        lines.insert(lines.end(), more.begin(), more.end());
    }
    return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
        return line.starts_with("mca_base_env_list");
    });
}

} // namespace

bool is_launcher(const std::string& program) {
    const std::string name = fs::path{program}.filename();
    return name.starts_with("mpirun") || name.starts_with("mpiexec") || name == "srun";
}

void require_wrappers_for(const std::vector<Binary>& binaries) {
    for (const Binary& binary : binaries) {
        const std::vector<std::string>& libraries = binary.libraries;
        const auto mpi = std::find_if(libraries.begin(), libraries.end(), is_an_mpi);
        if (mpi != libraries.end() && std::none_of(mpi, libraries.end(), is_wrapped)) {
            throw Error{
                fmt::format("{} uses {}, and this stepprof has MPI wrappers for {}; build it with "
                            "that MPI's mpicc in "
                            "STEPPROF_MPI_COMPILERS, or leave MPI calls out with --mpi 0",
                            quote(binary.name), *mpi,
                            kWrapped.empty() ? "none" : joined(split(kWrapped, ','), " and "))};
        }
    }
}

void preload_wrappers(const std::vector<Binary>& binaries) {
    const bool only_probed =
        std::none_of(binaries.begin(), binaries.end(), links_mpi) &&
        std::any_of(binaries.begin(), binaries.end(), [](const Binary& binary) {
            return binary.names_mpi && !is_launcher(binary.name);
        });
    if (kWrapped.empty() || only_probed) {
        return;
    }
    const fs::path library = helper_path(STEPPROF_BIN_TO_LIB, "libstepprof-preload.so");
    if (const auto obstacle = obstacle_to_preloading(library)) {
        return tell("MPI calls are not recorded: " + *obstacle);
    }
    preload(library);
}

OpenMpiExports::OpenMpiExports(const std::vector<std::string>& command,
                               const fs::path& run_directory) {
    std::vector<std::string> names{"LD_PRELOAD", "ASAN_OPTIONS"};
    for (const RecordingOption& option : recording_options()) {
        if (option.name != "node") {
            names.push_back(option.variable());
        }
    }
    std::erase_if(names, [](const std::string& name) { return !variable(name); });

    if (has_fixed_list(command)) {
        tell("ranks on other nodes are recorded only if mca_base_env_list has " +
             joined(names, ";"));
        return;
    }
    std::string addition;
    char separator = ',';
    if (variable("OMPI_MCA_mca_base_env_list")) {
        changed_ = "OMPI_MCA_mca_base_env_list";
        separator = variable("OMPI_MCA_mca_base_env_list_delimiter").value_or(";").front();
        addition = joined(names, {&separator, 1});
    } else if (run_directory.string().find_first_of(",:") == std::string::npos) {
        changed_ = "OMPI_MCA_mca_base_envar_file_prefix";
        addition = file_ = run_directory / (".stepprof-exports-" + unique_name());
        replace_file(file_, "-x " + joined(names, "\n-x ") + "\n");
    } else {
        return;
    }
    before_ = variable(changed_);
    extend_variable(changed_, separator, addition);
}

OpenMpiExports::~OpenMpiExports() {
    std::error_code ignored;
    fs::remove(file_, ignored);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread
    before_ ? setenv(changed_.c_str(), before_->c_str(), 1) : unsetenv(changed_.c_str());
}

std::string why_nothing_was_recorded(const std::string& program, int status,
                                     const std::vector<Binary>& binaries,
                                     const RecordingOptions& options) {
    const bool with_mpi = options.mpi;
    for (const Binary& binary : binaries) {
        if (binary.is_static) {
            return quote(binary.name) + " is statically linked, so the loader adds nothing "
                                        "to it; link it dynamically";
        }
        if (binary.is_privileged) {
            return quote(binary.name) +
                   " is set-user-ID or set-group-ID, so the loader adds nothing to it";
        }
    }
    const auto parallel = std::find_if(binaries.begin(), binaries.end(), links_mpi);
    if (status != 0) {
        return fmt::format(
            "the command ended with status {} before any stepprof or MPI call was seen", status);
    }
    if (parallel != binaries.end() && with_mpi) {
        return "no MPI call of " + quote(parallel->name) +
               " was seen; does the command replace LD_PRELOAD?";
    }
    if (options.sample || options.io || options.locks) {
        return fmt::format("{} leaves shells and launchers out, and no other program was seen; "
                           "does the command replace LD_PRELOAD?",
                           runtime_flags(options).front());
    }
    if (options.openmp) {
        return quote(program) + " opened no team that --openmp could see; is its OpenMP runtime "
                                "a shared library?";
    }
    std::string mpi = "called no shared MPI library";
    if (!with_mpi || kWrapped.empty()) {
        mpi = with_mpi ? "this stepprof was built without MPI" : "--mpi 0 leaves MPI calls out";
    }
    return fmt::format("{} made no stepprof call, and {}; is it linked with libstepprof, and built "
                       "without -DSTEPPROF_DISABLE? To profile it unedited, build it with "
                       "`stepprof cc` or run it with --sample",
                       quote(program), mpi);
}

} // namespace stepprof::cli
