#pragma once

// The trace files of a run, under one table of paths and one of sites.

#include "analysis/run/run.hpp"
#include "analysis/trace/event.hpp"
#include "dump/hdf5/trace_file.hpp"
#include "dump/model/path_table.hpp"

#include <list>
#include <map>
#include <tuple>

namespace stepprof::trace {

/// Not thread-safe, since reading changes which files are open.
class Files {
public:
    using TakeIndex = std::function<void(std::size_t file, const model::TraceIndex& index)>;

    /// Opens the files that are there now, each in turn, and gives their indexes to `take`.
    Files(const analysis::Run& run, const analysis::OnDamage& on_damage, const TakeIndex& take);

    [[nodiscard]] bool empty() const { return files_.empty(); }
    [[nodiscard]] const model::Header& header(std::size_t file) const {
        return files_[file].header;
    }
    [[nodiscard]] const model::PathTable& paths() const { return paths_; }
    [[nodiscard]] const std::vector<model::Site>& sites() const { return sites_; }

    /// With the ids of these tables, and times less `offset`. Throws an Error if it is damaged.
    [[nodiscard]] std::vector<Event> read(std::size_t file, const model::Segment& segment,
                                          Nanoseconds offset) const;

private:
    struct File {
        std::filesystem::path path;
        std::optional<model::PackedAt> packed;
        model::Header header;
        std::vector<PathId> paths;
        std::vector<SiteId> sites;
    };

    void admit(const model::SnapshotFile& stored, const model::TraceIndex& index);
    [[nodiscard]] const hdf5::TraceFile& opened(std::size_t file) const;

    std::vector<File> files_;
    model::PathTable paths_;
    std::vector<model::Site> sites_;
    /// By line if that is known, since a compiler may make several calls out of one.
    std::map<std::tuple<std::string, std::string, std::int64_t>, SiteId> site_ids_;
    /// The most recently used first.
    mutable std::list<std::pair<std::size_t, hdf5::TraceFile>> open_;
};

/// Reads every event of a run's trace, if it has one, and tells the run's on_damage() of each file
/// that is damaged or missing.
void check_files(const analysis::Run& run);

} // namespace stepprof::trace
