#include "dump/hdf5/snapshot_file.hpp"

#include "dump/hdf5/file_image.hpp"
#include "dump/hdf5/rows.hpp"

#include <fmt/format.h>

#include <array>
#include <mutex>

#include <unistd.h>

namespace stepprof::hdf5 {
namespace {

namespace fs = std::filesystem;
using Version = std::array<std::int32_t, 2>;

constexpr const char* kVersionAttribute = "stepprof_format";
constexpr const char* kNameTails = "name_tails";

/// libhdf5 is often built without locks of its own.
std::mutex library_mutex;

void write_version(const Handle& file) {
    const Version version{model::kFormatMajor, model::kFormatMinor};
    const hsize_t size = version.size();
    const Handle space{H5Screate_simple(1, &size, nullptr)};
    const Handle attribute{
        H5Acreate2(file, kVersionAttribute, H5T_NATIVE_INT32, space, H5P_DEFAULT, H5P_DEFAULT)};
    checked(H5Awrite(attribute, H5T_NATIVE_INT32, version.data()));
}

/// Returns the minor version.
std::int32_t check_version(const Handle& file) {
    if (checked(H5Aexists(file, kVersionAttribute)) == 0) {
        throw Error{"not a stepprof file"};
    }
    Version version{};
    const Handle attribute{H5Aopen(file, kVersionAttribute, H5P_DEFAULT)};
    if (H5Sget_simple_extent_npoints(Handle{H5Aget_space(attribute)}) != std::ssize(version)) {
        throw Error{"its format version is unreadable"};
    }
    checked(H5Aread(attribute, H5T_NATIVE_INT32, version.data()));
    if (version[0] < 1 || version[1] < 0) {
        throw Error{"its format version is unreadable"};
    }
    if (version[0] > model::kFormatMajor) {
        throw Error{fmt::format("its format is {}.{}, and this stepprof reads up to {}.x; use a "
                                "newer stepprof",
                                version[0], version[1], model::kFormatMajor)};
    }
    return version[1];
}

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

void write_paths(const Handle& file, const Schema& schema, std::vector<model::Path> paths) {
    std::vector<NameTail> tails;
    for (std::size_t id = 0; id < paths.size(); ++id) {
        std::string& name = paths[id].name;
        for (std::size_t start = kNameWidth; start < name.size(); start += kNameWidth) {
            tails.push_back({static_cast<model::PathId>(id), name.substr(start, kNameWidth)});
        }
        name.resize(std::min(name.size(), kNameWidth));
    }
    write_table(file, "paths", pack(schema, paths));
    write_if_any(file, kNameTails, schema, tails);
}

std::vector<model::Path> read_paths(const Handle& file, const Schema& schema) {
    auto paths = unpack<model::Path>(schema, {file, "paths"});
    for (const NameTail& tail : read_if_any<NameTail>(file, kNameTails, schema)) {
        if (tail.path < 0 || tail.path >= std::ssize(paths)) {
            throw Error{"the tail of a name belongs to no path"};
        }
        paths[static_cast<std::size_t>(tail.path)].name += tail.text;
    }
    return paths;
}

model::Sample blank_sample(const Schema& schema) {
    model::Sample blank;
    blank.counts.resize(schema.counter_columns.size());
    return blank;
}

Handle open_for_reading(const fs::path& path) {
    std::error_code error;
    if (fs::is_other(path, error)) {
        throw Error{"not a regular file"};
    }
    const auto size = fs::file_size(path, error);
    if (error || access(path.c_str(), R_OK) != 0) {
        throw system_failure("cannot read it", error ? error.value() : errno);
    }
    if (size == 0) {
        throw Error{"the file is empty"};
    }
    silence_library();
    // Published files never change, and NFS and Lustre often have no locks to give.
    const Handle options{H5Pcreate(H5P_FILE_ACCESS)};
    checked(H5Pset_file_locking(options, false, true));
    return Handle{H5Fopen(path.c_str(), H5F_ACC_RDONLY, options)};
}

model::Snapshot read_tables(const Handle& file) {
    model::Snapshot snapshot;
    Schema schema{{}, check_version(file)};
    const StoredTable samples{file, "samples"};
    for (const std::string& column : samples.column_names()) {
        if (column.starts_with(kCounterPrefix)) {
            schema.counter_columns.push_back(column);
            snapshot.counters.push_back(column.substr(kCounterPrefix.size()));
        }
    }
    const auto headers = unpack<model::Header>(schema, {file, "run"});
    if (headers.size() != 1) {
        throw Error{"the table 'run' does not have one row"};
    }
    snapshot.header = headers.front();
    snapshot.processes = unpack<model::Process>(schema, {file, "processes"});
    snapshot.threads = unpack<model::Thread>(schema, {file, "threads"});
    snapshot.paths = read_paths(file, schema);
    snapshot.samples = unpack(schema, samples, blank_sample(schema));
    snapshot.values = unpack<model::Value>(schema, {file, "values"});
    snapshot.notes = unpack<model::Note>(schema, {file, "notes"});
    snapshot.messages = read_if_any<model::Messages>(file, "messages", schema);
    snapshot.calls = read_if_any<model::Calls>(file, "mpi_calls", schema);
    snapshot.sites = read_if_any<model::Site>(file, "sites", schema);
    snapshot.estimates = read_if_any<model::Estimate>(file, "estimates", schema);
    snapshot.hits = read_if_any<model::Hits>(file, "hits", schema);
    return snapshot;
}

} // namespace

std::string encode_snapshot(const model::Snapshot& snapshot) {
    Schema schema;
    for (const std::string& counter : snapshot.counters) {
        schema.counter_columns.push_back(std::string{kCounterPrefix} + counter);
    }
    const std::scoped_lock lock{library_mutex};
    return build_file_image([&](const Handle& file) {
        write_version(file);
        write_table(file, "run", pack(schema, std::vector{snapshot.header}));
        write_table(file, "processes", pack(schema, snapshot.processes));
        write_table(file, "threads", pack(schema, snapshot.threads));
        write_paths(file, schema, snapshot.paths);
        write_table(file, "samples", pack(schema, snapshot.samples, blank_sample(schema)));
        write_table(file, "values", pack(schema, snapshot.values));
        write_table(file, "notes", pack(schema, snapshot.notes));
        write_if_any(file, "messages", schema, snapshot.messages);
        write_if_any(file, "mpi_calls", schema, snapshot.calls);
        write_if_any(file, "sites", schema, snapshot.sites);
        write_if_any(file, "estimates", schema, snapshot.estimates);
        write_if_any(file, "hits", schema, snapshot.hits);
    });
}

model::Snapshot read_snapshot(const fs::path& file) {
    const std::scoped_lock lock{library_mutex};
    try {
        const Handle handle = open_for_reading(file);
        model::Snapshot snapshot = read_tables(handle);
        model::validate(snapshot);
        return snapshot;
    } catch (const Error& error) {
        throw Error{file.string() + ": " + error.what()};
    } catch (const std::bad_alloc&) {
        throw Error{file.string() + ": its tables do not fit in memory"};
    }
}

} // namespace stepprof::hdf5
