#pragma once

// Traces as HDF5 files. Thread-safe.

#include "dump/model/run_files.hpp"
#include "dump/model/trace.hpp"

#include <filesystem>
#include <memory>
#include <string>

namespace stepprof::hdf5 {

/// The bytes of the file.
std::string encode_trace(const model::TraceIndex& index, const model::Events& rows);

/// An open trace file. All that it gives has been validated; otherwise it throws an Error that
/// names the file and the cause.
class TraceFile {
public:
    explicit TraceFile(std::filesystem::path path,
                       const std::optional<model::PackedAt>& packed = {});
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;
    ~TraceFile();

    [[nodiscard]] const model::TraceIndex& index() const { return index_; }

    /// For a segment of this file's index.
    [[nodiscard]] model::Events read(const model::Segment& segment) const;

private:
    struct Tables;

    std::filesystem::path path_;
    model::TraceIndex index_;
    std::unique_ptr<Tables> tables_;
};

} // namespace stepprof::hdf5
