#pragma once

// The parts of the model that go between workers. Each function names every member, so that one
// which is added cannot be forgotten here.

#include "dump/model/run_files.hpp"
#include "utils/base/selection.hpp"
#include "utils/base/wire.hpp"

namespace stepprof {

auto fields_of(Either<Selection> auto& selection) {
    auto& [phase, steps, ranks] = selection;
    return std::tie(phase, steps, ranks);
}

namespace model {

auto fields_of(Either<Process> auto& process) {
    auto& [key, first_index, index, ending, phase, step, begin, end, resident, left_out, pid,
           workers, cores, node_cores, inner, outer, thinned, bias, clock, host, cpu, command] =
        process;
    return std::tie(key, first_index, index, ending, phase, step, begin, end, resident, left_out,
                    pid, workers, cores, node_cores, inner, outer, thinned, bias, clock, host, cpu,
                    command);
}

auto fields_of(Either<Path> auto& path) {
    auto& [parent, name, category, file, line] = path;
    return std::tie(parent, name, category, file, line);
}

auto fields_of(Either<Sample> auto& sample) {
    auto& [key, path, calls, exclusive, shortest, longest, counts] = sample;
    return std::tie(key, path, calls, exclusive, shortest, longest, counts);
}

auto fields_of(Either<Value> auto& value) {
    auto& [key, name, count, sum, min, max, last, last_time] = value;
    return std::tie(key, name, count, sum, min, max, last, last_time);
}

auto fields_of(Either<Note> auto& note) {
    auto& [owner, kind, key, value] = note;
    return std::tie(owner, kind, key, value);
}

auto fields_of(Either<PackedAt> auto& place) {
    auto& [pack, offset, size] = place;
    return std::tie(pack, offset, size);
}

auto fields_of(Either<SnapshotFile> auto& file) {
    auto& [path, name, packed] = file;
    auto& [series, index, collector] = name;
    return std::tie(path, series, index, collector, packed);
}

} // namespace model
} // namespace stepprof
