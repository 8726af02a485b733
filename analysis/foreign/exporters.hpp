#pragma once

// Runs in other tools' formats.

#include "analysis/query/profile_builder.hpp"

#include <filesystem>
#include <functional>

namespace stepprof::foreign {

using WriteFile = std::function<void(const std::filesystem::path& name, std::string_view contents)>;

/// TAU's text files, with whole call paths. `tree` and `flat` are of the same intervals, and
/// grouped by process and thread.
void write_tau(const analysis::Reading& tree, const analysis::Profile& flat,
               const WriteFile& write);

/// A line for each path of an ungrouped profile, with its exclusive nanoseconds, or its count of
/// `counter`.
std::string folded_stacks(const analysis::Profile& profile, std::optional<std::size_t> counter);

} // namespace stepprof::foreign
