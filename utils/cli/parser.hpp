#pragma once

#include "utils/cli/command.hpp"

namespace stepprof::cli {

/// The command that the words after "stepprof" ask for, with its arguments stored and nothing done
/// yet. Throws an Error for bad usage.
std::unique_ptr<Command> parse_command_line(const std::vector<std::string>& words);

/// One that prints the help of the command that the words begin with. Throws an Error if there is
/// no such command.
std::unique_ptr<Command> help_on(const std::vector<std::string>& words);

} // namespace stepprof::cli
