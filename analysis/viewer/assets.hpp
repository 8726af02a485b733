#pragma once

#include <span>
#include <string_view>

namespace stepprof::viewer {

struct Asset {
    std::string_view name; ///< Its path under web/.
    std::string_view text;
};

/// The files under web/, which embed.cmake puts into the program.
std::span<const Asset> assets();

} // namespace stepprof::viewer
