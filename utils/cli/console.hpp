#pragma once

// Results go to standard output, and messages to standard error.

#include "analysis/render/table.hpp"

#include <string_view>

namespace stepprof::cli {

/// Unbuffered, so that a pipe gets each result at once. Throws an Error if it cannot be written.
void print(std::string_view text);

/// One line, after "stepprof: ".
void tell(std::string_view message);

/// A line that the next one, or a message, replaces. It appears only on a terminal.
void show_progress(std::string_view message);

/// Standard output's width and colour. COLUMNS gives a width to a file or a pipe too.
render::Terminal terminal();

} // namespace stepprof::cli
