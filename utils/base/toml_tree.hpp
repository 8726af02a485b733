#pragma once

// TOML that people type, as a plain tree that remembers its lines. It keeps the parser's heavy
// header in one file.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

struct TomlNode {
    enum class Kind { Table, List, Text, Integer, Real, Other };

    Kind kind = Kind::Other;
    std::size_t line = 0;
    std::string key;  ///< As it was typed, for a member of a table.
    std::string text; ///< Also of an integer.
    double number = 0;
    std::vector<TomlNode> children;

    /// As in "line 12".
    [[nodiscard]] std::string place() const { return "line " + std::to_string(line); }

    /// The key in lower case. Throws an Error that gives the line and the nearest match unless it
    /// is among `known`.
    [[nodiscard]] std::string known_key(const std::vector<std::string>& known) const;

    /// Throws an Error unless it is a text or an integer.
    [[nodiscard]] std::string as_text() const;
};

/// Throws an Error that gives the line of a mistake.
TomlNode parse_toml(std::string_view text);

/// A file's text without its byte-order mark. Throws an Error that does not name the file.
std::string read_typed_file(const std::filesystem::path& path);

} // namespace stepprof
