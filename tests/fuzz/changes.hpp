#pragma once

// Changes to the rows that files store.

#include "dump/hdf5/schema.hpp"
#include "dump/model/words.hpp"
#include "tests/fuzz/fuzzers.hpp"

#include <bit>

namespace stepprof::fuzz {

template <class Field>
void change(Field& field, Input& input) {
    if constexpr (std::is_same_v<Field, model::EventKind>) {
        field = static_cast<Field>(input.below(10));
    } else if constexpr (std::is_enum_v<Field>) {
        field = static_cast<Field>(input.below(model::words(field).size()));
    } else if constexpr (std::is_same_v<Field, std::string>) {
        field = input.below(2) == 0 ? std::to_string(input.number()) : "";
        for (std::size_t size = input.below(6); size > 0; --size) {
            field += static_cast<char>(input.byte());
        }
    } else if constexpr (std::is_floating_point_v<Field>) {
        field = std::bit_cast<double>(input.number());
    } else {
        field = static_cast<Field>(input.number());
    }
}

void change_row(auto& row, Input& input) {
    const hdf5::Schema schema{{"cycles"}};
    std::size_t columns = 0;
    schema(row, [&columns](const char* /*name*/, auto& /*field*/) { ++columns; });
    std::size_t column = input.below(columns);
    schema(row, [&](const char* /*name*/, auto& field) {
        if (column-- == 0) {
            change(field, input);
        }
    });
}

void change_table(auto& rows, Input& input) {
    if (rows.empty()) {
        return;
    }
    const auto row = rows.begin() + static_cast<std::ptrdiff_t>(input.below(rows.size()));
    if (const std::size_t action = input.below(8); action == 0) {
        rows.erase(row);
    } else if (action == 1) {
        rows.push_back(std::decay_t<decltype(*row)>{*row});
    } else {
        change_row(*row, input);
    }
}

} // namespace stepprof::fuzz
