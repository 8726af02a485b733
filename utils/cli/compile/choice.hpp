#pragma once

// Which functions of a source get hooks.

#include "utils/base/filter.hpp"
#include "utils/cli/compile/line_markers.hpp"

namespace stepprof::compile {

/// Files may be named in any way that finds them from the working directory.
class Choice {
public:
    Choice(const Filter& filter, SourceFiles files);

    /// Whether there is more to it than takes_file().
    [[nodiscard]] bool has_rules() const { return filter_.chooses_functions(); }

    /// False for stepprof's headers, and for the system's unless a rule includes them.
    [[nodiscard]] bool takes_file(const std::string& file) const;

    [[nodiscard]] bool takes(std::string_view symbol, const std::string& file) const;

    [[nodiscard]] const SourceFiles& files() const { return files_; }

private:
    [[nodiscard]] std::string full_path(const std::string& file) const;

    const Filter& filter_;
    Filter included_files_;
    SourceFiles files_;
    std::string directory_;
    std::set<std::string> system_paths_;
};

} // namespace stepprof::compile
