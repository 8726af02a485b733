#pragma once

// How contracts and machine descriptions are written.

#include <string>
#include <string_view>

namespace stepprof::contract {

inline constexpr int kFormatVersion = 1;

// Each of these is a TOML value that its reader in toml_fields.hpp takes.

std::string toml_text(std::string_view text);
std::string toml_number(double number);
std::string toml_duration(double nanoseconds);
std::string toml_percent(double fraction);

} // namespace stepprof::contract
