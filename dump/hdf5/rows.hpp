#pragma once

// Turns rows of the model into packed tables and back, by way of the Schema.

#include "dump/hdf5/packed_table.hpp"
#include "dump/hdf5/schema.hpp"
#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <cstring>

namespace stepprof::hdf5 {

/// Enumerations are stored as words, which need no legend. Events are too many for that.
template <class Field>
concept StoredAsText = (std::is_enum_v<Field> && !std::same_as<Field, model::EventKind>) ||
                       std::same_as<Field, std::string>;

template <StoredAsText Field>
std::string_view text_of(const Field& field) {
    if constexpr (std::is_enum_v<Field>) {
        return model::word_for(field);
    } else {
        return field;
    }
}

template <StoredAsText Field>
void set_from_text(Field& field, std::string_view text) {
    if constexpr (!std::is_enum_v<Field>) {
        field = text;
    } else if (const auto known = model::from_word<Field>(text)) {
        field = *known;
    } else if (!std::same_as<Field, model::Category>) { // A minor version may add categories.
        throw Error{"the word " + quote(text) + " means nothing in this format"};
    }
}

template <class Row>
std::vector<Column> columns_of(const Schema& schema, const Row& example) {
    std::vector<Column> columns;
    schema(example, [&]<class Field>(const char* name, const Field& /*field*/) {
        if constexpr (StoredAsText<Field>) {
            columns.push_back({name, Column::Type::Text, 1});
        } else if constexpr (std::is_floating_point_v<Field>) {
            columns.push_back({name, Column::Type::Float64, sizeof(Field)});
        } else {
            const auto type = sizeof(Field) == 4 ? Column::Type::Int32 : Column::Type::Int64;
            columns.push_back({name, type, sizeof(Field)});
        }
    });
    return columns;
}

/// `blank` has the shape of every row.
template <class Row>
PackedTable pack(const Schema& schema, const std::vector<Row>& rows, const Row& blank = {}) {
    PackedTable table{columns_of(schema, blank), {}, schema.tight};
    for (const Row& row : rows) {
        Column* column = table.columns.data();
        schema(row, [&]<class Field>(const char* /*name*/, const Field& field) {
            if constexpr (StoredAsText<Field>) {
                column->width = std::max(column->width, text_of(field).size());
            }
            ++column;
        });
    }
    table.bytes.resize(rows.size() * table.row_size());
    char* cell = table.bytes.data();
    for (const Row& row : rows) {
        const Column* column = table.columns.data();
        schema(row, [&]<class Field>(const char* /*name*/, const Field& field) {
            if constexpr (StoredAsText<Field>) {
                text_of(field).copy(cell, column->width);
            } else {
                std::memcpy(cell, &field, sizeof field);
            }
            cell += column++->width;
        });
    }
    return table;
}

template <class Row>
std::vector<Row> unpack(const Schema& schema, const StoredTable& stored, const Row& blank = {},
                        std::optional<RowRange> range = {}) {
    const PackedTable table = stored.read(columns_of(schema, blank), range);
    const Unlocked meanwhile;
    std::vector<Row> rows(table.bytes.size() / table.row_size(), blank);
    const char* cell = table.bytes.data();
    for (Row& row : rows) {
        const Column* column = table.columns.data();
        schema(row, [&]<class Field>(const char* /*name*/, Field& field) {
            if constexpr (StoredAsText<Field>) {
                set_from_text(field, {cell, strnlen(cell, column->width)});
            } else {
                std::memcpy(&field, cell, sizeof field);
            }
            cell += column++->width;
        });
    }
    return rows;
}

} // namespace stepprof::hdf5
