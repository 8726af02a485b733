#pragma once

// Changes to the bytes of a file.

#include "tests/fuzz/fuzzers.hpp"

namespace stepprof::fuzz {

/// `words` mean something in the file's format.
inline void edit_file(std::string& file, Input& input, std::span<const char* const> words) {
    const std::size_t place = input.below(file.size() + 1);
    const std::size_t size = input.below(40);
    switch (input.below(6)) {
    case 0:
        file.erase(place, size);
        break;
    case 1:
        file.insert(place, file.substr(input.below(file.size() + 1), size));
        break;
    case 2:
        file.insert(place, words[size % words.size()]);
        break;
    case 3:
        file.insert(place, std::to_string(input.number()));
        break;
    default:
        file.replace(place, 1, 1, static_cast<char>(input.byte()));
    }
}

} // namespace stepprof::fuzz
