#include "utils/cli/preload.hpp"

#include "utils/cli/environment.hpp"

namespace stepprof::cli {

std::optional<std::string> obstacle_to_preloading(const std::filesystem::path& library) {
    if (std::error_code ignored; !std::filesystem::exists(library, ignored)) {
        return library.string() + " is missing";
    }
    if (library.string().find(':') != std::string::npos) {
        return library.string() + " has a colon in its path";
    }
    return std::nullopt;
}

void preload(const std::filesystem::path& library) {
    if (library.string().find(' ') == std::string::npos) {
        extend_variable("LD_PRELOAD", ':', library);
    } else { // The loader splits that list at blanks too.
        extend_variable("LD_LIBRARY_PATH", ':', library.parent_path());
        extend_variable("LD_PRELOAD", ':', library.filename());
    }
    // A program that is built with AddressSanitizer would refuse to start behind a preload.
    const std::string unchecked = "verify_asan_link_order=0";
    if (!variable("ASAN_OPTIONS").value_or("").ends_with(unchecked)) {
        extend_variable("ASAN_OPTIONS", ':', unchecked);
    }
}

} // namespace stepprof::cli
