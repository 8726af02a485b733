#pragma once

#include "analysis/foreign/importers.hpp"
#include "analysis/run/snapshot_reader.hpp"
#include "analysis/run/team.hpp"

namespace stepprof::analysis {

using Visit = std::function<void(const model::Snapshot&)>;

/// A stored run, as it stood when it was opened, or another tool's profile. It holds only a few of
/// its files at a time.
class Run {
public:
    /// Throws an Error if `path` is missing, holds no data, or holds several runs.
    static Run open(const std::filesystem::path& path, OnDamage on_damage, Crew crew = {});

    /// Whether `path` is another tool's profile.
    static bool is_foreign(const std::filesystem::path& path);

    /// The runs of a set of repeats, or of a directory of such sets; or just the one.
    static std::vector<Run> open_repeats(const std::filesystem::path& path,
                                         const OnDamage& on_damage, const Crew& crew = {});

    /// Visits the snapshots of a series in order. The intervals end with the unfinished ones of
    /// processes that are still running or were lost. Returns the damage that it has read past.
    /// What lies outside `selection` may be left out, or come without its large tables.
    [[nodiscard]] std::vector<std::string> for_each(model::Series series, const Visit& visit,
                                                    const Selection& selection = {}) const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool is_imported() const { return importer_ != nullptr; }
    [[nodiscard]] const Listing& listing() const { return listing_; }
    [[nodiscard]] const OnDamage& on_damage() const { return on_damage_; }
    [[nodiscard]] const Crew& crew() const { return crew_; }

private:
    struct Found {
        std::filesystem::path path;
        Listing listing;
        const foreign::Importer* importer = nullptr;
    };

    static Found find(const std::filesystem::path& path);
    Run(Found found, OnDamage on_damage, Crew crew);

    std::filesystem::path path_;
    Listing listing_;
    const foreign::Importer* importer_; ///< Null for a run of our own.
    OnDamage on_damage_;
    Crew crew_;
};

/// The error for a set of repeats where one run is needed.
[[noreturn]] void reject_repeats(const std::filesystem::path& path, const Listing& listing);

} // namespace stepprof::analysis
