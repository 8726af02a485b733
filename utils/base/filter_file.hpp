#pragma once

// Selection files: TOML, or the lists that TAU's users have. docs/selecting.md describes both.

#include "utils/base/filter.hpp"

#include <filesystem>

namespace stepprof {

/// Adds the rules of a file in either form. Throws an Error that names the file and the line, and
/// then changes nothing.
void read_filter_file(const std::filesystem::path& path, Filter& filter);

// The two forms. Their errors begin with the line, as in "line 3: ...".

void add_toml_rules(std::string_view text, Filter& filter);
void add_tau_rules(std::string_view text, Filter& filter);

[[nodiscard]] bool has_tau_lists(std::string_view text);

} // namespace stepprof
