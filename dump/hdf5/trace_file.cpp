#include "dump/hdf5/trace_file.hpp"

#include "dump/hdf5/file_image.hpp"
#include "dump/hdf5/stored_file.hpp"

namespace stepprof::hdf5 {
namespace {

/// Small, since a reader takes one segment at a time.
constexpr std::size_t kTraceChunkSize = std::size_t{64} << 10U;

RowRange range_of(std::int64_t first, std::int64_t count) {
    return {static_cast<std::size_t>(first), static_cast<std::size_t>(count)};
}

} // namespace

std::string encode_trace(const model::TraceIndex& index, const model::Events& rows) {
    const Schema schema;
    const std::scoped_lock lock{library_mutex};
    return build_file_image([&](const Handle& file) {
        write_header(file, schema, index.header);
        write_paths(file, schema, index.paths);
        write_table(file, "sites", pack(schema, index.sites));
        write_table(file, "segments", pack(schema, index.segments));
        write_table(file, "events", pack(schema, rows.events), kTraceChunkSize);
        write_table(file, "transfers", pack(schema, rows.transfers), kTraceChunkSize);
    });
}

struct TraceFile::Tables {
    Tables(const std::filesystem::path& path, const std::optional<model::PackedAt>& packed)
        : file{open_for_reading(path, packed)}, schema{{}, check_version(file)},
          events{file, "events"}, transfers{file, "transfers"} {}

    Handle file;
    Schema schema;
    StoredTable events;
    StoredTable transfers;
};

TraceFile::TraceFile(std::filesystem::path path, const std::optional<model::PackedAt>& packed)
    : path_{std::move(path)} {
    reading(path_, [&] {
        auto tables = std::make_unique<Tables>(path_, packed);
        const auto& [file, schema, events, transfers] = *tables;
        index_.header = read_header(file, schema);
        index_.paths = read_paths(file, schema);
        index_.sites = unpack<model::Site>(schema, {file, "sites"});
        index_.segments = unpack<model::Segment>(schema, {file, "segments"});
        model::validate(index_);
        tables_ = std::move(tables);
    });
}

TraceFile::~TraceFile() {
    const std::scoped_lock lock{library_mutex};
    tables_.reset();
}

model::Events TraceFile::read(const model::Segment& segment) const {
    return reading(path_, [&] {
        silence_library();
        const auto& [file, schema, events, transfers] = *tables_;
        model::Events rows{
            unpack<model::Event>(schema, events, {}, range_of(segment.first_event, segment.events)),
            unpack<model::Transfer>(schema, transfers, {},
                                    range_of(segment.first_transfer, segment.transfers))};
        model::validate(rows, segment, index_);
        return rows;
    });
}

} // namespace stepprof::hdf5
