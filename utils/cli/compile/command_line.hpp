#pragma once

// A command of GCC or Clang, taken apart so that each of its sources can be compiled in steps.

#include "utils/cli/compile/words.hpp"

#include <optional>

namespace stepprof::compile {

/// Other is whatever has no functions to instrument: objects, libraries, assembler.
enum class Language { C, Cxx, Preprocessed, Fortran, Header, Other };

struct Input {
    std::string path;
    std::string stated_language; ///< By -x, or empty.
    std::size_t position = 0;    ///< How many options come before it, which matters to a linker.

    [[nodiscard]] Language language() const;
    [[nodiscard]] bool is_source() const;

    /// What names it in a command.
    [[nodiscard]] Words words() const;
};

struct CommandLine {
    /// Reads the files of words that an @ names.
    explicit CommandLine(const Words& command);

    /// The last option that is among `list`, as is_among() has it, or an empty word.
    [[nodiscard]] std::string last_of(std::string_view list) const;

    /// All the options that are among `list`, with their values.
    [[nodiscard]] Words all_of(std::string_view list) const;

    Words launcher; ///< Such as ccache.
    Words compiler;
    Words options;    ///< All that the members below do not hold.
    Words side_files; ///< The options that write dependency files and the like.
    std::vector<Input> inputs;
    std::optional<std::string> output;
    bool links = true;
};

} // namespace stepprof::compile
