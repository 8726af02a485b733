#pragma once

// Commands as lists of words, and the text that compilers write as lines.

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof::compile {

using Words = std::vector<std::string>;

inline Words chain(std::initializer_list<Words> parts) {
    Words all;
    for (const Words& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

/// Whether `word` is in a list with blanks between its items. An item that ends in * is a prefix.
inline bool is_among(std::string_view word, std::string_view list) {
    while (!list.empty()) {
        const std::string_view item = list.substr(0, list.find(' '));
        if (item.ends_with('*') ? word.starts_with(item.substr(0, item.size() - 1))
                                : word == item) {
            return true;
        }
        list.remove_prefix(std::min(item.size() + 1, list.size()));
    }
    return false;
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// What follows the first `start`, up to the next `end` if there is one. Empty without a `start`.
inline std::string_view between(std::string_view text, std::string_view start,
                                std::string_view end) {
    const std::size_t at = text.find(start);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + start.size());
    return text.substr(0, text.find(end));
}

/// Without their line ends, but otherwise as they are.
inline std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

} // namespace stepprof::compile
