#pragma once

#include "analysis/run/listing.hpp"
#include "dump/model/snapshot.hpp"

#include <functional>
#include <string>

namespace stepprof::analysis {

/// Is told of a damaged or missing file. If it returns, the reading goes on without that file.
using OnDamage = std::function<void(const std::string& problem)>;

/// A stored run, as it stood when it was opened. It reads one file at a time.
class Run {
public:
    /// Throws an Error if `path` is missing, holds no data, or holds several runs.
    static Run open(const std::filesystem::path& path, OnDamage on_damage);

    /// The runs of a set of repeats, or just the one.
    static std::vector<Run> open_repeats(const std::filesystem::path& path,
                                         const OnDamage& on_damage);

    /// Visits the snapshots of a series in order. The intervals end with the unfinished ones of
    /// processes that are still running or were lost.
    void for_each(model::Series series,
                  const std::function<void(const model::Snapshot&)>& visit) const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const Listing& listing() const { return listing_; }

private:
    Run(std::filesystem::path path, Listing listing, OnDamage on_damage);

    std::filesystem::path path_;
    Listing listing_;
    OnDamage on_damage_;
};

/// Reads the files of one run, and rejects any that does not belong with the first.
class SnapshotReader {
public:
    explicit SnapshotReader(OnDamage on_damage) : on_damage_{std::move(on_damage)} {}

    /// Nothing if the file is damaged, or is an open interval's and has gone.
    std::optional<model::Snapshot> read(const ListedFile& file);

private:
    OnDamage on_damage_;
    std::optional<std::string> run_;
    std::string first_file_;
};

/// The error for a set of repeats where one run is needed.
[[noreturn]] void reject_repeats(const std::filesystem::path& path, const Listing& listing);

} // namespace stepprof::analysis
