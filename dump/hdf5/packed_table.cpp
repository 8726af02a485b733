#include "dump/hdf5/packed_table.hpp"

#include "dump/hdf5/chunks.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <map>

namespace stepprof::hdf5 {
namespace {

/// A table up to this size lies in its object header, under that header's checksum. Setting up the
/// filters would cost more than everything else about it.
constexpr std::size_t kCompactSize = std::size_t{8} << 10U;
/// Where bytes matter more than that.
constexpr std::size_t kTightCompactSize = 512;

/// Deflate cannot do better, so a table that claims more is damaged.
constexpr std::size_t kBestCompression = 1100;

H5T_class_t class_of(Column::Type type) {
    if (type == Column::Type::Text) {
        return H5T_STRING;
    }
    return type == Column::Type::Float64 ? H5T_FLOAT : H5T_INTEGER;
}

void add_member(const Handle& row, const Column& column, std::size_t offset) {
    const char* name = column.name.c_str();
    if (column.type == Column::Type::Text) {
        const Handle text{H5Tcopy(H5T_C_S1)};
        checked(H5Tset_size(text, column.width));
        checked(H5Tset_strpad(text, H5T_STR_NULLPAD));
        checked(H5Tset_cset(text, H5T_CSET_UTF8));
        checked(H5Tinsert(row, name, offset, text));
    } else if (column.type == Column::Type::Float64) {
        checked(H5Tinsert(row, name, offset, H5T_NATIVE_DOUBLE));
    } else {
        const bool narrow = column.type == Column::Type::Int32;
        checked(H5Tinsert(row, name, offset, narrow ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64));
    }
}

/// Valid until the next call. Building the types would be a good part of the cost of a small file,
/// and a run's files have much the same ones.
const Handle& row_type(const PackedTable& table) {
    constexpr std::size_t most_kept = 64;
    static std::map<std::vector<Column>, Handle> known;
    if (const auto found = known.find(table.columns); found != known.end()) {
        return found->second;
    }
    Handle row{H5Tcreate(H5T_COMPOUND, table.row_size())};
    std::size_t offset = 0;
    for (const Column& column : table.columns) {
        add_member(row, column, offset);
        offset += column.width;
    }
    if (known.size() == most_kept) {
        known.clear();
    }
    return known.emplace(table.columns, std::move(row)).first->second;
}

Handle dataset_options(H5D_layout_t layout) {
    Handle options{H5Pcreate(H5P_DATASET_CREATE)};
    checked(H5Pset_obj_track_times(options, false));
    checked(H5Pset_dset_no_attrs_hint(options, true));
    checked(H5Pset_fill_time(options, H5D_FILL_TIME_NEVER));
    checked(H5Pset_layout(options, layout));
    if (layout == H5D_CHUNKED) {
        checked(H5Pset_shuffle(options));
        checked(H5Pset_deflate(options, 1));
        checked(H5Pset_fletcher32(options));
    }
    return options;
}

} // namespace

Handle open_dataset(const Handle& file, const std::string& name) {
    if (checked(H5Lexists(file, name.c_str(), H5P_DEFAULT)) == 0) {
        throw Error{"the table '" + name + "' is missing"};
    }
    const auto elsewhere = [&name] {
        return Error{"the table '" + name + "' refers to data elsewhere"};
    };
    H5L_info_t link{};
    checked(H5Lget_info(file, name.c_str(), &link, H5P_DEFAULT));
    if (link.type != H5L_TYPE_HARD) {
        throw elsewhere();
    }
    Handle dataset{H5Dopen2(file, name.c_str(), H5P_DEFAULT)};
    const Handle options{H5Dget_create_plist(dataset)};
    if (H5Pget_layout(options) == H5D_VIRTUAL || H5Pget_external_count(options) != 0) {
        throw elsewhere();
    }
    return dataset;
}

std::size_t PackedTable::row_size() const {
    std::size_t size = 0;
    for (const Column& column : columns) {
        size += column.width;
    }
    return size;
}

void write_table(const Handle& file, const char* name, const PackedTable& table,
                 std::size_t chunk_size) {
    const hsize_t rows = table.bytes.size() / table.row_size();
    static const Handle compact = dataset_options(H5D_COMPACT);
    static const Handle chunked = dataset_options(H5D_CHUNKED);
    const Handle& options =
        table.bytes.size() <= (table.tight ? kTightCompactSize : kCompactSize) ? compact : chunked;
    if (&options == &chunked) {
        const hsize_t chunks = (table.bytes.size() + chunk_size - 1) / chunk_size;
        const hsize_t chunk_rows = (rows + chunks - 1) / chunks;
        checked(H5Pset_chunk(chunked, 1, &chunk_rows));
    }
    const Handle& type = row_type(table);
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
    stored_size_ = std::min(size, H5Dget_storage_size(dataset_));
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

PackedTable StoredTable::read(std::vector<Column> columns, std::optional<RowRange> range) const {
    for (Column& column : columns) {
        const int member = H5Tget_member_index(type_, column.name.c_str());
        if (member < 0) {
            throw Error{"the table '" + name_ + "' has no column '" + column.name + "'"};
        }
        const Handle type{H5Tget_member_type(type_, static_cast<unsigned>(member))};
        if (H5Tget_class(type) != class_of(column.type) || H5Tis_variable_str(type) != 0) {
            throw Error{"the column " + quote(column.name) + " of '" + name_ +
                        "' has the wrong type"};
        }
        if (column.type == Column::Type::Text) {
            column.width = H5Tget_size(type);
        }
    }
    PackedTable table{std::move(columns), {}};
    const Handle stored{H5Dget_space(dataset_)};
    const auto rows = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(stored)));
    if (rows > stored_size_ * kBestCompression / std::max(table.row_size(), H5Tget_size(type_))) {
        throw Error{"the table '" + name_ + "' claims more rows than the file can hold"};
    }
    const hsize_t first = range ? range->first : 0;
    const hsize_t count = range ? range->count : rows;
    if (H5Sget_simple_extent_ndims(stored) != 1 || first > rows || count > rows - first) {
        throw Error{"the table '" + name_ + "' lacks rows that it should have"};
    }
    table.bytes.resize(count * table.row_size());
    if (!range && table.bytes.size() > kCompactSize && H5Tequal(type_, row_type(table)) > 0 &&
        read_chunks(dataset_, table.row_size(), stored_size_, table.bytes)) {
        return table;
    }
    if (count > 0) {
        checked(H5Sselect_hyperslab(stored, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
        const Handle wanted{H5Screate_simple(1, &count, nullptr)};
        checked(
            H5Dread(dataset_, row_type(table), wanted, stored, H5P_DEFAULT, table.bytes.data()));
    }
    return table;
}

} // namespace stepprof::hdf5
