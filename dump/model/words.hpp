#pragma once

// How the model's enumerations are spelt in files and reports.

#include "dump/model/snapshot.hpp"

#include <array>
#include <optional>
#include <string_view>

namespace stepprof::model {

/// In the order of the enumerators.
constexpr auto words(Category /*unused*/) {
    return kCategoryWords;
}
constexpr auto words(Direction /*unused*/) {
    return std::to_array<std::string_view>({"sent", "received"});
}
constexpr auto words(Series /*unused*/) {
    return std::to_array<std::string_view>({"interval", "tick", "open", "trace"});
}
constexpr auto words(Ending /*unused*/) {
    return std::to_array<std::string_view>({"dump", "tick", "open", "exit", "death"});
}
constexpr auto words(Reduction /*unused*/) {
    return kReductionWords;
}
constexpr auto words(Extent /*unused*/) {
    return std::to_array<std::string_view>({"period", "life"});
}
constexpr auto words(NoteKind /*unused*/) {
    return std::to_array<std::string_view>({"metadata", "param", "warning"});
}

template <class Enum>
constexpr std::string_view word_for(Enum value) {
    return words(value)[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr std::optional<Enum> from_word(std::string_view word) {
    constexpr auto known = words(Enum{});
    for (std::size_t i = 0; i < known.size(); ++i) {
        if (known[i] == word) {
            return static_cast<Enum>(i);
        }
    }
    return std::nullopt;
}

} // namespace stepprof::model
