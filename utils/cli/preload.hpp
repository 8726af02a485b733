#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace stepprof::cli {

/// Why the loader cannot be given this library, as a clause. Nothing if it can.
std::optional<std::string> obstacle_to_preloading(const std::filesystem::path& library);

/// Has every later command load the library, after those that it loads already.
void preload(const std::filesystem::path& library);

} // namespace stepprof::cli
