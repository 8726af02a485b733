#pragma once

#include "pmpi/reduction.hpp"

#include <filesystem>

namespace stepprof::pmpi {

/// Gives the run its next summary file, as docs/format.md describes it. `phase` may be null. Throws
/// an Error if it cannot be written.
void write_summary(const std::filesystem::path& run, const Summary& summary, const char* phase,
                   std::int64_t step);

} // namespace stepprof::pmpi
