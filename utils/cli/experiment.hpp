#pragma once

// Launches variants of a program for a command that then compares them.

#include "utils/cli/child.hpp"
#include "utils/cli/command.hpp"

#include <filesystem>
#include <optional>
#include <set>

namespace stepprof::cli {

struct Variant {
    std::string name; ///< Of its directory.
    std::vector<std::string> command;
    std::vector<std::string> options = {}; ///< For `stepprof run`.
};

/// The whole command line that records a variant into `run`.
std::vector<std::string> run_command_of(const Variant& variant, const std::string& stepprof,
                                        const std::filesystem::path& run);

/// Its output goes to a log beside the run. Throws an Error if it fails or records nothing.
void launch_once(const Variant& variant, const std::filesystem::path& run, Supervisor& supervisor);

/// The same, while this process goes on. The directory gets a number if it is taken.
class BackgroundRun {
public:
    BackgroundRun(Variant variant, const std::filesystem::path& wanted);

    [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }
    [[nodiscard]] std::filesystem::path log() const;

    /// Waits for its end, and throws as launch_once() does.
    void finish();

private:
    Variant variant_;
    std::filesystem::path directory_;
    pid_t child_;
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

/// Whether a command has {p}, which stands for a number of workers.
bool has_placeholder(const std::vector<std::string>& words);
std::vector<std::string> with_workers(std::vector<std::string> words, int workers);

/// The value of --sweep.
std::set<int> parse_sweep(const std::string& list);

/// As in run-001.
std::string repeat_name(int number);

/// A command from its words, or from one word that is a line for a shell.
std::vector<std::string> command_from(std::vector<std::string> words);

} // namespace stepprof::cli
