#pragma once

// Running other programs. A status is as a shell gives it: the exit status, or 128 and the signal.

#include "utils/base/file.hpp"

#include <csignal>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof::cli {

/// While it lives, the signals that a user or a batch system sends to end or nudge a job do not act
/// on this process, which has to outlive its command.
class Supervisor {
public:
    Supervisor();
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor();

    /// Runs the command with our streams and environment, passes those signals on to it, and
    /// returns its status. With a `log`, it has no input, and its output and errors go there.
    int run(const std::vector<std::string>& command, const Descriptor& log = {});

    /// If a signal ended the latest command, ends this process with it too.
    void die_as_command_did() const;

    /// Whether one of them has asked the job to end.
    [[nodiscard]] bool was_interrupted();

private:
    sigset_t handled_{};
    sigset_t original_mask_{};
    struct sigaction original_child_action_ {};
    bool interrupted_ = false;
    int fatal_signal_ = 0;
};

/// Starts a command that has no input, and whose output and errors go to `log`.
pid_t start_in_background(const std::vector<std::string>& command, const Descriptor& log);
int wait_for_child(pid_t child);

/// Runs the shell command of --exec with `input` on its standard input, and says so if it fails.
void feed_to_script(const std::string& script, std::string_view input);

/// What a command prints. Throws an Error if it fails.
std::string output_of(const std::vector<std::string>& command);

} // namespace stepprof::cli
