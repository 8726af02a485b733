#pragma once

// One source, and how each compiler makes an object with hooks of it.

#include "utils/cli/compile/choice.hpp"
#include "utils/cli/compile/command_line.hpp"
#include "utils/cli/compile/workshop.hpp"

namespace stepprof::compile {

struct Unit {
    const CommandLine& line;
    const Input& source;
    const Choice& choice;
    std::string object;

    /// The one step that the user hears and that writes the side files. `more` names its output.
    [[nodiscard]] Words main_step(const Words& more) const {
        return chain(
            {line.launcher, line.compiler, line.options, line.side_files, more, source.words()});
    }

    /// Any other step. It has no warnings, which could be errors.
    [[nodiscard]] Words side_step(const Words& more, const Input& input,
                                  const std::string& output) const {
        return chain({line.compiler, line.options, more, {"-w"}, input.words(), {"-o", output}});
    }
};

// Both throw StepFailed or an Error. Their main step writes to the object's own path, from which
// compilers take the names of side files and the target of a dependency rule.

void compile_with_gcc(const Unit& unit, Workshop& workshop);
void compile_with_clang(const Unit& unit, Workshop& workshop);

} // namespace stepprof::compile
