#pragma once

#include "utils/base/filter.hpp"
#include "utils/cli/compile/toolchain.hpp"

namespace stepprof::compile {

/// Does what a compiler's command does, with hooks in the functions that `filter` keeps. Returns
/// the compiler's status, or throws an Error.
int compile_with_hooks(const Words& command, const Filter& filter, const Runtime& runtime,
                       cli::Supervisor& supervisor);

} // namespace stepprof::compile
