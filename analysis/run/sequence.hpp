#pragma once

#include "analysis/run/file_choice.hpp"
#include "analysis/run/snapshot_reader.hpp"

#include <map>

namespace stepprof::analysis {

/// Sees to it that each period of a process is read once, and finds the gaps. It takes the files of
/// one series, in the order of the listing.
class Sequence {
public:
    struct Place {
        /// Where the process may have stood before its first file here, for there to be no gap.
        Range from;
        std::int64_t next = 0;
    };
    /// The pid tells apart processes that collectors on different nodes have given the same number.
    using Places = std::map<std::pair<model::ProcessKey, std::int32_t>, Place>;

    /// One that `resumes` leaves what comes before each process's first file to follow_on().
    explicit Sequence(OnDamage on_damage, Unread unread = {}, bool resumes = false)
        : on_damage_{std::move(on_damage)}, unread_{std::move(unread)}, resumes_{resumes} {}

    /// Takes out of the snapshot what has been read before.
    void admit(const Listing& listing, const model::SnapshotFile& file, model::Snapshot& snapshot);

    [[nodiscard]] const Places& places() const { return places_; }

private:
    /// Without the periods at either end that are not meant to be read. It may then be empty.
    [[nodiscard]] Range trimmed(Range gap, const std::string& collector) const;

    OnDamage on_damage_;
    Unread unread_;
    bool resumes_;
    Places places_;
};

/// Moves `places` on by those of a sequence that has resumed after them. Returns false if there is
/// a gap or an overlap between the two.
bool follow_on(Sequence::Places& places, const Sequence::Places& later);

} // namespace stepprof::analysis
