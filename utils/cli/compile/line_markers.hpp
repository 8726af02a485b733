#pragma once

// Preprocessed text, in which lines such as `# 12 "grid.h" 1 3` say where the next comes from.

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace stepprof::compile {

/// Files are named as the compiler names them.
struct SourceLine {
    std::string file;
    std::int64_t number = 0; ///< 0 if it is not known.

    auto operator<=>(const SourceLine&) const = default;
};

struct SourceFiles {
    std::set<std::string> own;
    std::set<std::string> system; ///< The headers that the compiler takes for the system's.
};

SourceFiles files_in(std::string_view preprocessed);

/// The same text, but each of `lines` claims to be from a file with `prefix` before its name. The
/// text is from `file` until it says otherwise.
std::string with_lines_moved(std::string_view text, const std::string& file,
                             const std::set<SourceLine>& lines, std::string_view prefix);

/// With its quotes, for C or for a marker.
std::string string_literal(std::string_view text);

} // namespace stepprof::compile
