#include "dump/hdf5/packed_table.hpp"

#include "utils/base/error.hpp"

#include <algorithm>

namespace stepprof::hdf5 {
namespace {

/// A table up to this size lies in its object header, under that header's checksum. Setting up the
/// filters would cost more than everything else about it.
constexpr std::size_t kCompactSize = std::size_t{8} << 10U;
constexpr std::size_t kChunkSize = std::size_t{1} << 20U;

/// Deflate cannot do better, so a table that claims more is damaged.
constexpr std::size_t kBestCompression = 1100;

Handle type_of(const Column& column) {
    switch (column.type) {
    case Column::Type::Int32:
        return Handle{H5Tcopy(H5T_NATIVE_INT32)};
    case Column::Type::Int64:
        return Handle{H5Tcopy(H5T_NATIVE_INT64)};
    case Column::Type::Float64:
        return Handle{H5Tcopy(H5T_NATIVE_DOUBLE)};
    case Column::Type::Text:
        break;
    }
    Handle text{H5Tcopy(H5T_C_S1)};
    checked(H5Tset_size(text, column.width));
    checked(H5Tset_strpad(text, H5T_STR_NULLPAD));
    checked(H5Tset_cset(text, H5T_CSET_UTF8));
    return text;
}

Handle row_type(const PackedTable& table) {
    Handle row{H5Tcreate(H5T_COMPOUND, table.row_size())};
    std::size_t offset = 0;
    for (const Column& column : table.columns) {
        checked(H5Tinsert(row, column.name.c_str(), offset, type_of(column)));
        offset += column.width;
    }
    return row;
}

Handle open_dataset(const Handle& file, const char* name) {
    if (checked(H5Lexists(file, name, H5P_DEFAULT)) == 0) {
        throw Error{std::string{"the table '"} + name + "' is missing"};
    }
    return Handle{H5Dopen2(file, name, H5P_DEFAULT)};
}

} // namespace

std::size_t PackedTable::row_size() const {
    std::size_t size = 0;
    for (const Column& column : columns) {
        size += column.width;
    }
    return size;
}

void write_table(const Handle& file, const char* name, const PackedTable& table) {
    const hsize_t rows = table.bytes.size() / table.row_size();
    const Handle options{H5Pcreate(H5P_DATASET_CREATE)};
    checked(H5Pset_obj_track_times(options, false));
    if (table.bytes.size() <= kCompactSize) {
        checked(H5Pset_layout(options, H5D_COMPACT));
    } else {
        const hsize_t chunks = (table.bytes.size() + kChunkSize - 1) / kChunkSize;
        const hsize_t chunk_rows = (rows + chunks - 1) / chunks;
        checked(H5Pset_chunk(options, 1, &chunk_rows));
        checked(H5Pset_shuffle(options));
        checked(H5Pset_deflate(options, 1));
        checked(H5Pset_fletcher32(options));
    }
    const Handle type = row_type(table);
    const Handle space{H5Screate_simple(1, &rows, nullptr)};
    const Handle dataset{H5Dcreate2(file, name, type, space, H5P_DEFAULT, options, H5P_DEFAULT)};
    if (rows > 0) {
        checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, table.bytes.data()));
    }
}

StoredTable::StoredTable(const Handle& file, const char* name)
    : name_{name}, dataset_{open_dataset(file, name)}, type_{H5Dget_type(dataset_)} {
    if (H5Tget_class(type_) != H5T_COMPOUND) {
        throw Error{"'" + name_ + "' is not a table"};
    }
    hsize_t size = 0;
    checked(H5Fget_filesize(file, &size));
    file_size_ = size;
}

std::vector<std::string> StoredTable::column_names() const {
    std::vector<std::string> names;
    const auto count = static_cast<unsigned>(checked(H5Tget_nmembers(type_)));
    for (unsigned member = 0; member < count; ++member) {
        char* name = H5Tget_member_name(type_, member);
        names.emplace_back(name != nullptr ? name : "");
        H5free_memory(name);
    }
    return names;
}

PackedTable StoredTable::read(std::vector<Column> columns) const {
    for (Column& column : columns) {
        const int member = H5Tget_member_index(type_, column.name.c_str());
        if (member < 0) {
            throw Error{"the table '" + name_ + "' has no column '" + column.name + "'"};
        }
        if (column.type == Column::Type::Text) {
            column.width =
                H5Tget_size(Handle{H5Tget_member_type(type_, static_cast<unsigned>(member))});
        }
    }
    PackedTable table{std::move(columns), {}};
    const auto rows = static_cast<std::size_t>(
        checked(H5Sget_simple_extent_npoints(Handle{H5Dget_space(dataset_)})));
    if (rows > file_size_ * kBestCompression / std::max(table.row_size(), std::size_t{1})) {
        throw Error{"the table '" + name_ + "' claims more rows than the file can hold"};
    }
    table.bytes.resize(rows * table.row_size());
    if (rows > 0) {
        checked(
            H5Dread(dataset_, row_type(table), H5S_ALL, H5S_ALL, H5P_DEFAULT, table.bytes.data()));
    }
    return table;
}

} // namespace stepprof::hdf5
