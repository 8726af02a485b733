#pragma once

// What `stepprof run` does for --sample, --io, --locks and --openmp.

#include "utils/base/options.hpp"
#include "utils/cli/program_file.hpp"

namespace stepprof::cli {

/// Those of the four flags that are on, as they are typed.
std::vector<std::string> runtime_flags(const RecordingOptions& options);

/// Has every later command load what they need. One that cannot work is turned off, in `options`
/// and in the environment. Returns what the user has to be told.
std::vector<std::string> preload_runtimes(RecordingOptions& options,
                                          const std::vector<Binary>& binaries);

} // namespace stepprof::cli
