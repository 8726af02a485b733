#pragma once

#include "utils/cli/help/usage.hpp"

namespace stepprof::cli {

/// What may stand for the last of `words`, which follow the name of `usage`. The scripts in
/// utils/completion read it. Its first line is one of these:
///
///     words        each further line has one, and may go on with a tab and what it means
///     files
///     folders
///     command N    another program's command line begins at word N, counted from 1
///
/// For a word such as --format=j, only what follows the "=" is given.
std::string completion_of(const Usage& usage, const std::vector<std::string>& words);

} // namespace stepprof::cli
