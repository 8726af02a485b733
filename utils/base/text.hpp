#pragma once

// Names come from applications and files, so they may hold any bytes. These functions keep them
// from acting on a terminal.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

/// `text` with control characters and invalid UTF-8 spelt out, as in "\n" and "\x1b".
std::string printable(std::string_view text);

/// The same with no allocation, into room for the worst case. Returns the end.
inline constexpr std::size_t kMostPrintedPerByte = 4;
char* write_printable(std::string_view text, char* out) noexcept;

/// JSON on one line, with the same characters as "\u009b" and so on, which leaves its meaning
/// alone.
std::string printable_json(std::string json);

/// Printable text for between two tags.
std::string xml_text(std::string_view text);

/// `text` made printable, shortened if it is long, and put in single quotes, for a message.
std::string quote(std::string_view text);

/// The terminal columns that printable text takes.
std::size_t display_width(std::string_view text);

/// Printable text cut to `width` columns, with an ellipsis where something is left out.
std::string elided(std::string_view text, std::size_t width);
std::string elided_at_start(std::string_view text, std::size_t width);

std::string joined(const std::vector<std::string>& pieces, std::string_view separator);

/// The words as a shell would need them typed.
std::string shell_command(const std::vector<std::string>& words);

} // namespace stepprof
