#pragma once

#include "utils/cli/help/usage.hpp"

namespace stepprof::cli {

/// As in "stepprof-contract-check".
std::string manual_name(const Usage& usage);

/// A page for section 1, in the macros of man(7).
std::string manual_page(const Usage& usage, std::string_view version);

} // namespace stepprof::cli
