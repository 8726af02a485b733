#pragma once

// Diagnosing a run while it goes on.

#include "analysis/diagnosis/live_search.hpp"
#include "utils/cli/following.hpp"

namespace stepprof::cli {

using TakeNews =
    std::function<void(const std::vector<diagnosis::Finding>& news,
                       const diagnosis::Diagnosis& so_far, const analysis::Period* after)>;

/// Follows a run to its end, and gives each finding to `take` as it comes, with the period that has
/// shown it, or with null if the end has. Regions that it switches off are on again whenever it
/// ends.
diagnosis::Diagnosis diagnose_live(const std::filesystem::path& run,
                                   const diagnosis::Catalogue& catalogue,
                                   const Selection& selection, Following& following,
                                   const analysis::OnDamage& on_damage, const TakeNews& take);

} // namespace stepprof::cli
