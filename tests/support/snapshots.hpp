#pragma once

// Snapshots with fixed figures, for exact expectations.

#include "analysis/query/profile_builder.hpp"

#include <map>
#include <string>
#include <vector>

namespace stepprof::test {

struct Spent {
    std::string path; ///< As in "outer/inner".
    Nanoseconds exclusive = 0;
    std::int64_t calls = 1;
    int thread = 0;
};

struct Label {
    std::int64_t index = 0;
    std::string phase = {}; ///< Without one, the interval ends by an exit.
    std::int64_t step = 0;
    Rank rank = 0;
    Rank ranks = 1;
};

model::Snapshot snapshot_of(const Label& label, const std::vector<Spent>& spent);

analysis::Reading reading_of(const std::vector<model::Snapshot>& snapshots,
                             const analysis::Query& query = {});

/// What `export --to tau` writes, by the files' names.
std::map<std::string, std::string> tau_files_of(const std::vector<model::Snapshot>& snapshots);

} // namespace stepprof::test
