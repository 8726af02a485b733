#pragma once

// A one-dimensional compound dataset, as bytes and a list of columns.

#include "dump/hdf5/handle.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace stepprof::hdf5 {

struct Column {
    enum class Type { Int32, Int64, Float64, Text };

    std::string name;
    Type type;
    std::size_t width; ///< In bytes. Text is padded with nulls.

    auto operator<=>(const Column&) const = default;
};

/// Rows without padding, in the machine's byte order.
struct PackedTable {
    std::vector<Column> columns;
    std::vector<char> bytes;
    bool tight = false; ///< It is compressed even if it is small.

    [[nodiscard]] std::size_t row_size() const;
};

struct RowRange {
    std::size_t first;
    std::size_t count;
};

/// A large table is compressed in chunks of about `chunk_size` bytes.
void write_table(const Handle& file, const char* name, const PackedTable& table,
                 std::size_t chunk_size = std::size_t{1} << 20U);

/// HDF5 lets a file stand for the contents of others, which a reader must not be led to open.
Handle open_dataset(const Handle& file, const std::string& name);

/// A table of a file that is being read.
class StoredTable {
public:
    StoredTable(const Handle& file, const char* name);

    [[nodiscard]] std::vector<std::string> column_names() const;

    /// Reads these columns, whatever others there are, and sets the widths of the texts.
    [[nodiscard]] PackedTable read(std::vector<Column> columns,
                                   std::optional<RowRange> range = {}) const;

private:
    std::string name_;
    Handle dataset_;
    Handle type_;
    std::size_t stored_size_ = 0;
};

} // namespace stepprof::hdf5
