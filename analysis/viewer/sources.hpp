#pragma once

// The source code that a trace's regions and calls lead to.

#include "analysis/trace/timeline.hpp"

#include <filesystem>

namespace stepprof::viewer {

struct SourceFile {
    std::string name; ///< As it was recorded.
    std::optional<std::string> text = {};
    std::string note = {}; ///< Why there is no text, or why it may not be the one that ran.
};

using Sources = std::vector<SourceFile>;

/// Each file is looked for under `folders`, by ever shorter ends of its path, and then by its own
/// name. Those that the timeline shows longest come first, until they have taken `most_bytes`.
Sources find_sources(const trace::Timeline& timeline,
                     const std::vector<std::filesystem::path>& folders, Nanoseconds started_unix,
                     std::size_t most_bytes);

} // namespace stepprof::viewer
