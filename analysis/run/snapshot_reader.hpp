#pragma once

#include "analysis/run/listing.hpp"

#include <functional>
#include <set>
#include <string>

namespace stepprof::analysis {

/// Is told of a damaged or missing file. If it returns, the reading goes on without that file.
using OnDamage = std::function<void(const std::string& problem)>;

/// Reads the files of one run, and rejects any that does not belong with the others.
class SnapshotReader {
public:
    /// Without the run's id, that of the first file counts.
    SnapshotReader(std::optional<std::string> run_id, OnDamage on_damage);

    /// Nothing if the file is damaged, or is an open interval's and has gone.
    std::optional<model::Snapshot> read(const model::SnapshotFile& file);

    /// For when a series of a run that is over has been read. Reports the processes and nodes whose
    /// last files are missing, which leaves no gap to be noticed.
    void check_ends(const Listing& listing, model::Series series) const;

private:
    void admit(const model::SnapshotFile& file, const model::Snapshot& snapshot);

    OnDamage on_damage_;
    std::optional<std::string> run_id_;
    std::string reference_ = "the one that began in this directory";
    double sum_ = 0;
    Rank ranks_ = 0;
    std::set<Rank> ranks_seen_;
    std::set<std::pair<model::Series, model::ProcessKey>> ended_;
};

/// As in "rank 3" or "ranks 0-2,5".
std::string describe_ranks(const std::set<Rank>& ranks);

} // namespace stepprof::analysis
