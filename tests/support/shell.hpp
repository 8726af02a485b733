#pragma once

// Runs the real programs as a user would: by shell commands, in a directory of their own, with
// `stepprof`, `subject` and the examples on the PATH.

#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"

#include <nlohmann/json.hpp>

#include <functional>
#include <map>

#include <sys/types.h>

namespace stepprof::test {

using Json = nlohmann::json;

struct Result {
    int status = 0; ///< As a shell gives it.
    std::string out;
    std::string err;
};

/// A command in the background. The shell replaces itself with it, so `pid` is the command's.
class Background {
public:
    Background(const std::string& script, const std::filesystem::path& directory);
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background();

    [[nodiscard]] pid_t pid() const { return pid_; }
    void wait_for_output(const std::string& text) const;
    Result finish();

private:
    Scratch streams_;
    pid_t pid_ = -1;
};

/// The fixture of the integration tests.
class Shell {
public:
    [[nodiscard]] Background start(const std::string& command) const {
        return {prelude + "exec env " + command, here.path()};
    }

    /// Whatever comes of it.
    [[nodiscard]] Result attempt(const std::string& script) const {
        return Background{prelude + script, here.path()}.finish();
    }

    /// Requires status 0.
    Result run(const std::string& script) const; // NOLINT(modernize-use-nodiscard)

    /// Runs `subject SCENARIO`, without a launcher, into the directory "run". Requires status 0.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    Result record(const std::string& scenario, const std::string& variables = "") const {
        return run("STEPPROF_OUTPUT=run " + variables + " subject " + scenario);
    }

    /// The JSON of `stepprof ARGUMENTS`.
    [[nodiscard]] Json json(const std::string& arguments) const {
        return Json::parse(run("stepprof " + arguments + " --format json").out);
    }

    /// The rows of `stepprof ARGUMENTS` by their paths, as in "outer/inner".
    [[nodiscard]] std::map<std::string, Json> rows(const std::string& arguments) const;

    /// The calls of the run "run", as in "outer=1 outer/inner=20".
    [[nodiscard]] std::string calls(const std::string& options = "") const;

    /// The pid of the live collector of a run, or 0.
    [[nodiscard]] pid_t collector_of(const std::string& run) const;

    /// Sends a signal to the collector of the run "run". After SIGKILL, waits until it has gone.
    void signal_collector(int signal) const;

    /// Waits until the run "run" is no longer running, and returns its info.
    [[nodiscard]] Json final_info() const;

    Scratch here;
    std::string prelude; ///< Shell commands that run before each script.
};

std::string path_of(const Json& row);

/// The JSON objects of a text that has one on each line.
std::vector<Json> json_lines(const std::string& text);

/// Fails the test if it has not happened within a minute.
void eventually(const std::function<bool()>& condition);

inline std::ptrdiff_t lines_in(const std::string& text) {
    return std::count(text.begin(), text.end(), '\n');
}

} // namespace stepprof::test
