#include "utils/cli/compile/line_markers.hpp"

#include "utils/base/parse.hpp"
#include "utils/cli/compile/words.hpp"

#include <charconv>

namespace stepprof::compile {
namespace {

struct Marker {
    SourceLine next;
    std::string_view flags; ///< 1 begins a file, and 3 is for the system's text.
};

/// Clang writes the bytes beyond ASCII in octal.
std::string without_escapes(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\\' || at + 1 == text.size()) {
            plain += text[at];
            continue;
        }
        const std::string_view digits = text.substr(++at, 3);
        unsigned code = 0;
        if (std::from_chars(digits.begin(), digits.end(), code, 8).ptr - digits.begin() == 3) {
            plain += static_cast<char>(code);
            at += 2;
        } else {
            plain += text[at];
        }
    }
    return plain;
}

std::optional<Marker> marker_in(std::string_view line) {
    if (!line.starts_with("# ")) {
        return std::nullopt;
    }
    const auto number = to_integer(between(line, " ", " "));
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    if (!number || open == close) {
        return std::nullopt;
    }
    return Marker{{without_escapes(line.substr(open + 1, close - open - 1)), *number},
                  line.substr(close + 1)};
}

std::string marker_for(std::int64_t number, const std::string& file) {
    return "# " + std::to_string(number) + " " + string_literal(file) + "\n";
}

/// A marker next to such a line might become part of a raw string.
bool may_be_in_a_string(std::string_view line) {
    return contains(line, "R\"") || std::count(line.begin(), line.end(), '"') % 2 != 0;
}

} // namespace

SourceFiles files_in(std::string_view preprocessed) {
    SourceFiles files;
    for (const std::string_view line : lines_of(preprocessed)) {
        const auto marker = marker_in(line);
        // The system's macros have flag 3 wherever they are used, so only a file's start counts.
        if (marker && !files.own.contains(marker->next.file) &&
            !files.system.contains(marker->next.file)) {
            (contains(marker->flags, "3") ? files.system : files.own).insert(marker->next.file);
        }
    }
    return files;
}

std::string with_lines_moved(std::string_view text, const std::string& file,
                             const std::set<SourceLine>& lines, std::string_view prefix) {
    SourceLine here{file, 1};
    std::string result = text.starts_with("# ") ? "" : marker_for(1, file);
    for (const std::string_view line : lines_of(text)) {
        const auto marker = marker_in(line);
        const bool moves = !marker && lines.contains(here) && !may_be_in_a_string(line);
        result += moves ? marker_for(here.number, std::string{prefix} + here.file) : "";
        result.append(line).append("\n");
        ++here.number;
        result += moves ? marker_for(here.number, here.file) : "";
        if (marker) {
            here = marker->next;
        }
    }
    return result;
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        literal += letter == '"' || letter == '\\' || letter == '\n' ? "\\" : "";
        literal += letter == '\n' ? 'n' : letter;
    }
    return literal + '"';
}

} // namespace stepprof::compile
