#include "utils/cli/child.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/console.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stepprof::cli {
namespace {

bool ends_the_job(int signal) {
    return signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM;
}

/// `prepare` runs in the child.
pid_t start(std::vector<std::string> command, const std::function<void()>& prepare) {
    const pid_t child = fork();
    if (child < 0) {
        throw system_failure("cannot run " + quote(command.front()));
    }
    if (child == 0) {
        prepare();
        std::vector<char*> arguments(command.size() + 1);
        std::transform(command.begin(), command.end(), arguments.begin(),
                       [](std::string& word) { return word.data(); });
        execvp(arguments.front(), arguments.data());
        tell(system_failure("cannot run " + quote(command.front())).what());
        _exit(kBadUsageOrInput);
    }
    return child;
}

int shell_status(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/// A file rather than a pipe, so that neither side waits for the other or gets a SIGPIPE.
int run_with_stream(const std::vector<std::string>& command, int stream, const Descriptor& file) {
    lseek(file.get(), 0, SEEK_SET);
    return wait_for_child(start(command, [&] { dup2(file.get(), stream); }));
}

void write_to(const Descriptor& log) {
    if (const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC); nothing >= 0) {
        dup2(nothing, STDIN_FILENO);
    }
    dup2(log.get(), STDOUT_FILENO);
    dup2(log.get(), STDERR_FILENO);
}

Descriptor memory_file(std::string_view contents) {
    Descriptor file = clear_of_standard_streams(Descriptor{memfd_create("stepprof", MFD_CLOEXEC)});
    if (!file || !write_all(file.get(), contents)) {
        throw system_failure("cannot create a temporary file");
    }
    return file;
}

} // namespace

Supervisor::Supervisor() {
    sigemptyset(&handled_);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGCHLD}) {
        sigaddset(&handled_, signal);
    }
    pthread_sigmask(SIG_BLOCK, &handled_, &original_mask_);
    // If SIGCHLD were ignored, the command's status would be thrown away.
    const struct sigaction default_action {};
    sigaction(SIGCHLD, &default_action, &original_child_action_);
}

Supervisor::~Supervisor() {
    static_cast<void>(was_interrupted()); // What is still pending would end us.
    sigaction(SIGCHLD, &original_child_action_, nullptr);
    pthread_sigmask(SIG_SETMASK, &original_mask_, nullptr);
}

int Supervisor::run(const std::vector<std::string>& command, const Descriptor& log) {
    const pid_t child = start(command, [this, &log] {
        if (log) {
            write_to(log);
        }
        sigaction(SIGCHLD, &original_child_action_, nullptr);
        pthread_sigmask(SIG_SETMASK, &original_mask_, nullptr);
    });
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t received{};
        const int signal = sigwaitinfo(&handled_, &received);
        interrupted_ |= ends_the_job(signal);
        // The terminal's own signals have reached the command already.
        if (signal > 0 && signal != SIGCHLD &&
            (received.si_code != SI_KERNEL || signal == SIGHUP)) {
            kill(child, signal);
        }
    }
    fatal_signal_ = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    // A shell would have said so, had we not stood in between.
    if (fatal_signal_ != 0 && fatal_signal_ != SIGPIPE && !interrupted_) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread
        tell(quote(command.front()) + " was ended by a signal: " + strsignal(fatal_signal_));
    }
    return shell_status(status);
}

void Supervisor::die_as_command_did() const {
    if (fatal_signal_ == 0) {
        return;
    }
    prctl(PR_SET_DUMPABLE, 0); // Our core would take the place of the command's.
    static_cast<void>(std::signal(fatal_signal_, SIG_DFL));
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, fatal_signal_);
    pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
    static_cast<void>(std::raise(fatal_signal_));
}

bool Supervisor::was_interrupted() {
    const timespec no_wait{};
    for (int signal = 0; signal >= 0; signal = sigtimedwait(&handled_, nullptr, &no_wait)) {
        interrupted_ |= ends_the_job(signal);
    }
    return interrupted_;
}

pid_t start_in_background(const std::vector<std::string>& command, const Descriptor& log) {
    return start(command, [&log] { write_to(log); });
}

int wait_for_child(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return shell_status(status);
}

void feed_to_script(const std::string& script, std::string_view input) {
    const int status = run_with_stream({"/bin/sh", "-c", script}, STDIN_FILENO, memory_file(input));
    if (status != 0) {
        tell("--exec: the command ended with status " + std::to_string(status));
    }
}

std::string output_of(const std::vector<std::string>& command) {
    const Descriptor file = memory_file("");
    if (const int status = run_with_stream(command, STDOUT_FILENO, file); status != 0) {
        throw Error{command.front() + " ended with status " + std::to_string(status)};
    }
    return read_file("/proc/self/fd/" + std::to_string(file.get())).value_or("");
}

} // namespace stepprof::cli
