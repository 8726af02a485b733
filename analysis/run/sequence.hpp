#pragma once

#include "analysis/run/snapshot_reader.hpp"

#include <map>

namespace stepprof::analysis {

/// Sees to it that each period of a process is read once, and finds the gaps. It takes the files of
/// one series, in the order of the listing.
class Sequence {
public:
    explicit Sequence(OnDamage on_damage) : on_damage_{std::move(on_damage)} {}

    /// Takes out of the snapshot what has been read before.
    void admit(const Listing& listing, const model::SnapshotFile& file, model::Snapshot& snapshot);

private:
    OnDamage on_damage_;
    /// The pid tells apart processes that collectors on different nodes have given the same number.
    std::map<std::pair<model::ProcessKey, std::int32_t>, std::int64_t> next_index_;
};

} // namespace stepprof::analysis
