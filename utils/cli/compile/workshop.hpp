#pragma once

// Runs the steps of a compilation, and holds their temporary files.

#include "utils/cli/child.hpp"
#include "utils/cli/compile/words.hpp"

#include <exception>
#include <filesystem>
#include <optional>

namespace stepprof::compile {

/// A step has failed and has said why itself, or a signal has asked for the end.
struct StepFailed : std::exception {
    explicit StepFailed(int its_status) : status{its_status} {}
    int status;
};

class Workshop {
public:
    explicit Workshop(cli::Supervisor& supervisor);
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;
    ~Workshop();

    /// A path in a directory that lasts as long as the object.
    [[nodiscard]] std::string file(const std::string& name) const { return directory_ / name; }

    /// Runs a step that the user hears. Throws StepFailed unless it succeeds.
    void run(const Words& command);

    /// Runs a step that nobody hears. Returns what it has printed, or nothing if it has failed.
    std::optional<std::string> ask(const Words& command);

    /// The same for a step that must succeed. Throws an Error with what it has printed otherwise.
    void require(const std::string& purpose, const Words& command);

private:
    cli::Supervisor& supervisor_;
    std::filesystem::path directory_;
};

/// Removes a file unless it is finished, so that no build takes it for up to date.
class Unfinished {
public:
    explicit Unfinished(std::string path) : path_{std::move(path)} {}
    Unfinished(const Unfinished&) = delete;
    Unfinished& operator=(const Unfinished&) = delete;
    ~Unfinished();

    void finish() { path_.clear(); }

private:
    std::string path_;
};

/// Both throw an Error if they fail.
std::string contents_of(const std::string& path);
void write_anew(const std::string& path, std::string_view contents);

} // namespace stepprof::compile
