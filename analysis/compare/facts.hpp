#pragma once

#include "analysis/query/profile_builder.hpp"

namespace stepprof::analysis {

/// Something about how the runs were made, such as the command or a parameter.
struct DifferingFact {
    std::string key;
    std::vector<std::string> before; ///< Each value that a run of that side has.
    std::vector<std::string> after;
};

/// Leaves out what differs from run to run on both sides, as a job's number does.
std::vector<DifferingFact> differing_facts(const std::vector<Reading>& before,
                                           const std::vector<Reading>& after);

} // namespace stepprof::analysis
