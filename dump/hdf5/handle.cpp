#include "dump/hdf5/handle.hpp"

#include "utils/base/error.hpp"

#include <array>
#include <string>
#include <string_view>

namespace stepprof::hdf5 {
namespace {

herr_t keep_innermost(unsigned position, const H5E_error2_t* entry, void* result) {
    if (position == 0 && entry->desc != nullptr) {
        *static_cast<std::string*>(result) = entry->desc;
    }
    return 0;
}

/// libhdf5's own words, unless they are one of the usual signs of damage.
std::string plain_words(const std::string& cause) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> known{{
        {"checksum", "checksum mismatch"},
        {"truncated file", "the file is cut short"},
        {"file signature", "not an HDF5 file"},
    }};
    for (const auto& [sign, words] : known) {
        if (cause.find(sign) != std::string::npos) {
            return std::string{words};
        }
    }
    return cause.substr(0, cause.find('\n'));
}

} // namespace

std::mutex library_mutex;

void silence_library() {
    // Its exit handler can print, or crash, after it has met a damaged file.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    H5PLset_loading_state(0); // No file gets to choose a library for us to load.
}

void throw_failure() {
    std::string cause = "libhdf5 failed";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
    throw Error{plain_words(cause)};
}

} // namespace stepprof::hdf5
