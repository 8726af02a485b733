#pragma once

// The functions of a source, from the files that GCC writes about them.

#include "utils/cli/compile/line_markers.hpp"

#include <vector>

namespace stepprof::compile {

struct GccFunction {
    std::string symbol;
    std::string name; ///< What GCC's list of functions to exclude is matched against.
    SourceLine place; ///< Its file is what the list of files is matched against.
    bool has_hooks = false;
};

/// `dump` is from -fdump-tree-omplower-lineno, which comes before any inlining. `graph` is from
/// -fcallgraph-info. A function that is not in it has no line, and perhaps no file.
std::vector<GccFunction> read_gcc_functions(std::string_view dump, std::string_view graph);

} // namespace stepprof::compile
