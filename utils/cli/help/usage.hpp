#pragma once

// What the commands declare, as data. Help, manual pages and completion are all made from it.

#include "utils/cli/command.hpp"

namespace stepprof::cli {

struct OptionUsage {
    std::string letter; ///< As in "-o", or empty.
    std::string name;   ///< As in "--output".
    std::string value;  ///< Empty for a flag.
    std::string help;
};

struct Usage {
    std::string name; ///< As in "stepprof contract check".
    std::string summary;
    std::vector<std::string> examples = {};
    std::vector<OptionUsage> options = {};
    std::string operands = {}; ///< As in "FILE RUN".
    std::string operands_help = {};
    bool last_operand_repeats = false;
    std::string trailing = {};       ///< As in "-- CMD...", if it takes another command line.
    std::vector<Usage> actions = {}; ///< Those that its next word chooses among.

    [[nodiscard]] std::string last_word() const { return name.substr(name.rfind(' ') + 1); }

    /// What follows the name, as in "[OPTIONS] RUN...".
    [[nodiscard]] std::string synopsis() const;

    /// Itself, and every command under it.
    [[nodiscard]] std::vector<const Usage*> family() const;
};

/// `name` is all the words that lead to `row`.
Usage usage_of(const std::string& name, const CommandRow& row);

/// A word that stands for a value in several commands.
struct Placeholder {
    enum class Names { Nothing, File, Folder };

    std::string_view word;
    std::string_view meaning; ///< Empty if the word says it all.
    Names names = Names::Nothing;
};

/// Those in the name of a value or of operands.
std::vector<Placeholder> placeholders_in(std::string_view value);

/// The words in the name of a value that stand for themselves.
std::vector<std::string> choices_in(std::string_view value);

} // namespace stepprof::cli
