#pragma once

#include "utils/cli/help/usage.hpp"

namespace stepprof::cli {

/// What --help prints. All but the examples is wrapped to `width` columns.
std::string help_text(const Usage& usage, std::size_t width);

} // namespace stepprof::cli
