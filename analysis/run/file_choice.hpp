#pragma once

// Which files of a run have to be opened for a selection.

#include "analysis/run/listing.hpp"

#include <map>

namespace stepprof::analysis {

/// For each collector, in order, the periods whose files are passed over.
using Unread = std::map<std::string, std::vector<Range>>;

struct FileChoice {
    std::vector<const model::SnapshotFile*> files; ///< In the order of the listing.
    Unread unread;
};

/// The mark of a collector that is done tells which of its files have none of the selected ranks or
/// steps. Of those, only the ones in which a process begins or ends are chosen, since they give the
/// run's state, length and warnings.
FileChoice choose_files(const Listing& listing, model::Series series, const Selection& selection);

} // namespace stepprof::analysis
