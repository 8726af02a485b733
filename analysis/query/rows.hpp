#pragma once

// From the exclusive sums of each thread to the rows of a section.

#include "analysis/query/profile.hpp"
#include "analysis/query/thread_tree.hpp"
#include "analysis/query/trends.hpp"

#include <map>

namespace stepprof::analysis {

/// Every sample of `threads` has a count for each of the profile's counters. The paths of a flat
/// profile are added to its table. Without `trends`, the rows have none.
std::vector<Row> make_rows(const std::map<model::ThreadKey, ThreadSums>& threads,
                           std::int64_t ranks, const Trends* trends, Profile& profile);

} // namespace stepprof::analysis
