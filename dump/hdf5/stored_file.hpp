#pragma once

// What files of snapshots and of traces have in common.

#include "dump/hdf5/rows.hpp"
#include "dump/model/run_files.hpp"

#include <filesystem>

namespace stepprof::hdf5 {

/// A kind of file, and the version that we write.
struct Format {
    const char* attribute;
    std::int32_t major;
    std::int32_t minor;
};

inline constexpr Format kRunFormat{"stepprof_format", model::kFormatMajor, model::kFormatMinor};

/// Runs `work` under the lock, and adds the file's name to its errors.
template <class Work>
auto reading(const std::filesystem::path& file, Work&& work) {
    const std::scoped_lock lock{library_mutex};
    try {
        return work();
    } catch (const Error& error) {
        throw Error{file.string() + ": " + error.what()};
    } catch (const std::bad_alloc&) {
        throw Error{file.string() + ": its tables do not fit in memory"};
    }
}

Handle open_for_reading(const std::filesystem::path& path,
                        const std::optional<model::PackedAt>& packed = {});

void write_version(const Handle& file, const Format& format);

/// Returns the minor version.
std::int32_t check_version(const Handle& file, const Format& format = kRunFormat);

/// Writes the format's version too.
void write_header(const Handle& file, const Schema& schema, const model::Header& header);
model::Header read_header(const Handle& file, const Schema& schema);

void write_paths(const Handle& file, const Schema& schema, std::vector<model::Path> paths);
std::vector<model::Path> read_paths(const Handle& file, const Schema& schema);

/// For the tables that most files have no use for, since each one costs time to write and to open.
template <class Row>
void write_if_any(const Handle& file, const char* name, const Schema& schema,
                  const std::vector<Row>& rows) {
    if (!rows.empty()) {
        write_table(file, name, pack(schema, rows));
    }
}

template <class Row>
std::vector<Row> read_if_any(const Handle& file, const char* name, const Schema& schema) {
    const bool present = checked(H5Lexists(file, name, H5P_DEFAULT)) > 0;
    return present ? unpack<Row>(schema, {file, name}) : std::vector<Row>{};
}

} // namespace stepprof::hdf5
