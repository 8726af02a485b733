#pragma once

// Launches variants of a program for a command that then compares them.

#include "utils/cli/command.hpp"

#include <filesystem>
#include <optional>

namespace stepprof::cli {

struct Variant {
    std::string name; ///< Of its directory.
    std::vector<std::string> command;
    std::vector<std::string> options = {}; ///< For `stepprof run`.
};

/// --output and --repeat
class Experiment {
public:
    /// `trigger` is the option that asks for launches.
    Experiment(std::string trigger, int repeats)
        : trigger_{std::move(trigger)}, default_repeats_{repeats} {}

    void declare(Arguments& arguments);

    /// For when the trigger is not given. Throws an Error if one of these options is.
    void require_unused() const;

    /// Records each variant once in each round, and every other round in reverse, so that a drift
    /// of the machine falls on all alike. Returns the variants' sets of repeats, in a new directory
    /// that is named after `purpose` by default. Throws an Error if a launch fails. `check` gets
    /// each variant's first run, to refuse what would make the others useless.
    [[nodiscard]] std::vector<std::string>
    launch(const std::string& purpose, const std::vector<Variant>& variants,
           const std::function<void(const std::string& run)>& check) const;

private:
    std::string trigger_;
    int default_repeats_;
    std::optional<int> repeats_;
    std::filesystem::path directory_;
};

/// As in run-001.
std::string repeat_name(int number);

/// A command from its words, or from one word that is a line for a shell.
std::vector<std::string> command_from(std::vector<std::string> words);

} // namespace stepprof::cli
