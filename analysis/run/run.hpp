#pragma once

#include "analysis/foreign/importers.hpp"
#include "analysis/run/snapshot_reader.hpp"

namespace stepprof::analysis {

/// A stored run, as it stood when it was opened, or another tool's profile. It reads one file at a
/// time.
class Run {
public:
    /// Throws an Error if `path` is missing, holds no data, or holds several runs.
    static Run open(const std::filesystem::path& path, OnDamage on_damage);

    /// Whether `path` is another tool's profile.
    static bool is_foreign(const std::filesystem::path& path);

    /// The runs of a set of repeats, or of a directory of such sets; or just the one.
    static std::vector<Run> open_repeats(const std::filesystem::path& path,
                                         const OnDamage& on_damage);

    /// Visits the snapshots of a series in order. The intervals end with the unfinished ones of
    /// processes that are still running or were lost. Returns the damage that it has read past.
    [[nodiscard]] std::vector<std::string>
    for_each(model::Series series, const std::function<void(const model::Snapshot&)>& visit) const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool is_imported() const { return importer_ != nullptr; }
    [[nodiscard]] const Listing& listing() const { return listing_; }
    [[nodiscard]] const OnDamage& on_damage() const { return on_damage_; }

private:
    struct Found {
        std::filesystem::path path;
        Listing listing;
        const foreign::Importer* importer = nullptr;
    };

    static Found find(const std::filesystem::path& path);
    Run(Found found, OnDamage on_damage);

    std::filesystem::path path_;
    Listing listing_;
    const foreign::Importer* importer_; ///< Null for a run of our own.
    OnDamage on_damage_;
};

/// The error for a set of repeats where one run is needed.
[[noreturn]] void reject_repeats(const std::filesystem::path& path, const Listing& listing);

} // namespace stepprof::analysis
