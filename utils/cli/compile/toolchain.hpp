#pragma once

// Which compiler a command has, and the stub as that compiler and its linker make it.

#include "utils/cli/compile/command_line.hpp"
#include "utils/cli/compile/workshop.hpp"

namespace stepprof::compile {

enum class Family { Gcc, Clang };

/// Asks the compiler, since its name may be a wrapper's. Throws an Error if it is neither.
Family family_of(const CommandLine& line, Workshop& workshop);

/// The files of this installation.
struct Runtime {
    std::string stub_source;
    std::string library;
};

/// Returns the object, which is one of the workshop's files.
std::string compile_stub(const CommandLine& line, const Runtime& runtime, Workshop& workshop);

/// Makes `stub` a part of `object`.
void merge_stub(const CommandLine& line, const std::string& stub, const std::string& object,
                Workshop& workshop);

} // namespace stepprof::compile
