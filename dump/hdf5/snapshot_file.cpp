#include "dump/hdf5/snapshot_file.hpp"

#include "dump/hdf5/file_image.hpp"
#include "dump/hdf5/stored_file.hpp"

namespace stepprof::hdf5 {
namespace {

model::Sample blank_sample(const Schema& schema) {
    model::Sample blank;
    blank.counts.resize(schema.counter_columns.size());
    return blank;
}

model::Snapshot read_tables(const Handle& file, const Wanted& wanted) {
    model::Snapshot snapshot;
    Schema schema{{}, check_version(file)};
    const StoredTable samples{file, "samples"};
    for (const std::string& column : samples.column_names()) {
        if (column.starts_with(kCounterPrefix)) {
            schema.counter_columns.push_back(column);
            snapshot.counters.push_back(column.substr(kCounterPrefix.size()));
        }
    }
    snapshot.header = read_header(file, schema);
    snapshot.processes = unpack<model::Process>(schema, {file, "processes"});
    snapshot.threads = unpack<model::Thread>(schema, {file, "threads"});
    snapshot.paths = read_paths(file, schema);
    if (!wanted || std::any_of(snapshot.processes.begin(), snapshot.processes.end(), wanted)) {
        snapshot.samples = unpack(schema, samples, blank_sample(schema));
        snapshot.messages = read_if_any<model::Messages>(file, "messages", schema);
        snapshot.calls = read_if_any<model::Calls>(file, "mpi_calls", schema);
    }
    snapshot.values = unpack<model::Value>(schema, {file, "values"});
    snapshot.notes = unpack<model::Note>(schema, {file, "notes"});
    snapshot.sites = read_if_any<model::Site>(file, "sites", schema);
    snapshot.estimates = read_if_any<model::Estimate>(file, "estimates", schema);
    snapshot.hits = read_if_any<model::Hits>(file, "hits", schema);
    snapshot.members = read_if_any<model::PoolMember>(file, "members", schema);
    if (!snapshot.members.empty()) {
        snapshot.spreads = read_if_any<model::PoolSpread>(file, "spreads", schema);
    }
    return snapshot;
}

} // namespace

std::string encode_snapshot(const model::Snapshot& snapshot) {
    Schema schema;
    schema.tight = snapshot.reduction() != Reduction::None;
    for (const std::string& counter : snapshot.counters) {
        schema.counter_columns.push_back(std::string{kCounterPrefix} + counter);
    }
    const std::scoped_lock lock{library_mutex};
    return build_file_image([&](const Handle& file) {
        write_header(file, schema, snapshot.header);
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
        write_if_any(file, "members", schema, snapshot.members);
        write_if_any(file, "spreads", schema, snapshot.spreads);
    });
}

model::Snapshot read_snapshot(const std::filesystem::path& file,
                              const std::optional<model::PackedAt>& packed, const Wanted& wanted) {
    return reading(file, [&] {
        model::Snapshot snapshot = read_tables(open_for_reading(file, packed), wanted);
        const Unlocked meanwhile;
        model::validate(snapshot);
        return snapshot;
    });
}

} // namespace stepprof::hdf5
