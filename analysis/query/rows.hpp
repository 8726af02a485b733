#pragma once

// From the exclusive sums of each thread to the rows of a section.

#include "analysis/query/profile.hpp"
#include "analysis/query/trends.hpp"

#include <map>

namespace stepprof::analysis {

using ThreadSums = std::map<model::PathId, model::Sample>;

/// Every sample of `threads` has `counters` counts. A flat profile's one-name paths are added to
/// `paths`. Without `trends`, the rows have none.
std::vector<Row> make_rows(const std::map<model::ThreadKey, ThreadSums>& threads,
                           model::PathTable& paths, std::int64_t ranks, std::size_t counters,
                           bool flat, const Trends* trends);

} // namespace stepprof::analysis
