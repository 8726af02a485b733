#include "utils/cli/runtime_launch.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/environment.hpp"
#include "utils/cli/preload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

struct RuntimeFlag {
    const char* name;
    bool RecordingOptions::*is_on;
    const char* folder;
    const char* library;
};

constexpr auto kRuntimeFlags = std::to_array<RuntimeFlag>({
    {"sample", &RecordingOptions::sample, STEPPROF_BIN_TO_LIB, STEPPROF_LIBRARY},
    {"io", &RecordingOptions::io, STEPPROF_BIN_TO_HELPERS, "stepprof-io.so"},
    {"locks", &RecordingOptions::locks, STEPPROF_BIN_TO_HELPERS, "stepprof-locks.so"},
    {"openmp", &RecordingOptions::openmp, STEPPROF_BIN_TO_HELPERS, "stepprof-openmp.so"},
});

/// LLVM's OpenMP runtime, or null if this build has no tool for it.
constexpr const char* kLlvmOpenMp = *STEPPROF_LIBOMP != '\0' ? STEPPROF_LIBOMP : nullptr;

/// A script or an interpreter may load GCC's runtime later, so only a runtime that has the tool
/// interface makes ours needless.
bool needs_llvm_openmp(const std::vector<Binary>& binaries) {
    return !any_links(binaries, "libomp") && !any_links(binaries, "libiomp");
}

std::optional<std::string> obstacle_to_openmp(const std::vector<Binary>& binaries) {
    if (kLlvmOpenMp == nullptr) {
        return "this stepprof was built without omp-tools.h and libomp, from LLVM";
    }
    if (const std::string tool = variable("OMP_TOOL").value_or("enabled");
        lower_case(tool) != "enabled") {
        return "OMP_TOOL is " + quote(tool);
    }
    if (!needs_llvm_openmp(binaries)) {
        return std::nullopt;
    }
    if (auto obstacle = obstacle_to_preloading(kLlvmOpenMp)) {
        return obstacle;
    }
    // What LLVM's runtime lacks would still go to GCC's, which knows nothing of the other's teams.
    for (const Binary& binary : binaries) {
        const auto lacking = any_links({binary}, "libgomp")
                                 ? symbols_taken_from("libgomp", binary, kLlvmOpenMp)
                                 : std::vector<std::string>{};
        if (!lacking.empty()) {
            return fmt::format("GCC's runtime has no tool interface, and {} cannot take its place "
                               "since {} uses {}; build that with Clang",
                               kLlvmOpenMp, quote(binary.name), joined(lacking, ", "));
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<std::string> runtime_flags(const RecordingOptions& options) {
    std::vector<std::string> flags;
    for (const RuntimeFlag& flag : kRuntimeFlags) {
        if (options.*flag.is_on) {
            flags.push_back(std::string{"--"} + flag.name);
        }
    }
    return flags;
}

std::vector<std::string> preload_runtimes(RecordingOptions& options,
                                          const std::vector<Binary>& binaries) {
    std::vector<std::string> notices;
    const auto turn_off = [&](const char* name, bool& is_on, const std::string& reason) {
        notices.push_back(fmt::format("--{} is left out: {}", name, reason));
        set_variable(variable_of_option(name), "0");
        is_on = false;
    };
    if (const auto obstacle = options.openmp ? obstacle_to_openmp(binaries) : std::nullopt) {
        turn_off("openmp", options.openmp, *obstacle);
    }
    for (const RuntimeFlag& flag : kRuntimeFlags) {
        if (!(options.*flag.is_on)) {
            continue;
        }
        const fs::path library = helper_path(flag.folder, flag.library);
        if (const auto obstacle = obstacle_to_preloading(library)) {
            turn_off(flag.name, options.*flag.is_on, *obstacle);
        } else {
            preload(library);
        }
    }
    if (options.openmp && kLlvmOpenMp != nullptr && needs_llvm_openmp(binaries)) {
        preload(kLlvmOpenMp);
    }

    const std::string flags = joined(runtime_flags(options), " and ");
    for (const Binary& binary : binaries) {
        if (!flags.empty() && (binary.is_static || binary.is_privileged)) {
            notices.push_back(
                binary.is_static
                    ? fmt::format("{} cannot reach {}, which is statically linked", flags,
                                  quote(binary.name))
                    : fmt::format("{} cannot reach {} where its set-user-ID or set-group-ID bit "
                                  "takes effect",
                                  flags, quote(binary.name)));
        }
    }
    return notices;
}

} // namespace stepprof::cli
