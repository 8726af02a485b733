#pragma once

#include "analysis/run/listing.hpp"

#include <functional>
#include <set>
#include <string>

namespace stepprof::analysis {

/// Is told of a damaged or missing file. If it returns, the reading goes on without that file.
using OnDamage = std::function<void(const std::string& problem)>;

/// Whether a process's part of a snapshot is in the selection.
bool selects(const Selection& selection, const model::Process& process);

/// Every stored snapshot comes through here. One with nothing selected comes without its large
/// tables. Throws an Error that names the file and the cause. Thread-safe.
model::Snapshot load_snapshot(const model::SnapshotFile& file, const Selection& selection = {});

/// Reads the files of one run, and rejects any that does not belong with the others.
class SnapshotReader {
public:
    /// The run that each file has to be of. Without an id, that of the first file counts.
    struct Reference {
        std::optional<std::string> run_id;
        std::string description = "the one that began in this directory";
    };

    /// What has been read.
    struct Tally {
        double sum = 0; ///< No sum of figures exceeds it.
        Rank ranks = 0;
        std::set<Rank> ranks_seen;
        std::set<std::pair<model::Series, model::ProcessKey>> ended;

        /// Returns false if the figures of the two may be too large to add up.
        bool add(Tally other);

        /// For when a series of a run that is over has been read. Reports the processes and nodes
        /// whose last files are missing, which leaves no gap to be noticed.
        void check_ends(const Listing& listing, model::Series series,
                        const OnDamage& on_damage) const;
    };

    SnapshotReader(Reference reference, OnDamage on_damage)
        : on_damage_{std::move(on_damage)}, reference_{std::move(reference)} {}
    SnapshotReader(std::optional<std::string> run_id, OnDamage on_damage)
        : SnapshotReader{Reference{std::move(run_id)}, std::move(on_damage)} {}

    /// Nothing if the file is damaged, or is an open interval's and has gone. `load` stands for
    /// load_snapshot().
    std::optional<model::Snapshot> read(const model::SnapshotFile& file,
                                        const std::function<model::Snapshot()>& load = {});

    void check_ends(const Listing& listing, model::Series series) const {
        tally_.check_ends(listing, series, on_damage_);
    }

    [[nodiscard]] const Reference& reference() const { return reference_; }
    [[nodiscard]] const Tally& tally() const { return tally_; }

private:
    void admit(const model::SnapshotFile& file, const model::Snapshot& snapshot);

    OnDamage on_damage_;
    Reference reference_;
    Tally tally_;
};

/// As in "rank 3" or "ranks 0-2,5".
std::string describe_ranks(const std::set<Rank>& ranks);

} // namespace stepprof::analysis
