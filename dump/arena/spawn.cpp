#include "dump/arena/spawn.hpp"

#include "dump/arena/memory.hpp"
#include "utils/base/error.hpp"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <string_view>

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// glibc's other name for clone(). Sanitizers intercept the usual one and take it for a fork.
// NOLINTNEXTLINE(*-identifier-naming)
extern "C" int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

namespace stepprof::arena {
namespace {

constexpr std::size_t kStackSize = std::size_t{64} << 10U;

/// The two children share our memory while we are suspended, as after vfork(). That copies no page
/// tables, which matters to a large application, and is safe with registered network memory. They
/// make only raw system calls.
struct Launch {
    const char* const* arguments;
    const char* const* environment;
    int passed;
    void* second_stack;
    int error;
};

__attribute__((no_sanitize("address", "thread"))) int become_program(void* argument) {
    auto* launch = static_cast<Launch*>(argument);
    syscall(SYS_setsid);
    syscall(SYS_fcntl, launch->passed, F_SETFD, 0);
    syscall(SYS_execve, launch->arguments[0], launch->arguments, launch->environment);
    launch->error = errno;
    return 1;
}

/// Ends at once, which orphans the program.
__attribute__((no_sanitize("address", "thread"))) int go_between(void* argument) {
    auto* launch = static_cast<Launch*>(argument);
    if (__clone(become_program, launch->second_stack, CLONE_VM | CLONE_VFORK | SIGCHLD, launch) <
        0) {
        launch->error = errno;
    }
    return 0;
}

std::vector<const char*> pointers_to(const std::vector<std::string>& words) {
    std::vector<const char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](const std::string& word) { return word.c_str(); });
    return pointers;
}

} // namespace

Spawner::Spawner(std::vector<std::string> command, Adoption adoption)
    : command_{std::move(command)}, arguments_{pointers_to(command_)}, adoption_{adoption} {
    arguments_.insert(arguments_.begin() + 1, passed_number_.data());
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        if (!std::string_view{*entry}.starts_with("LD_PRELOAD=")) {
            variables_.emplace_back(*entry);
        }
    }
    environment_ = pointers_to(variables_);
}

void Spawner::spawn(int passed) {
    *std::to_chars(passed_number_.data(), &passed_number_.back(), passed).ptr = '\0';
    const Mapping stacks = Mapping::zeros(2 * kStackSize);
    if (!stacks) {
        throw system_failure("cannot start " + command_.front());
    }
    Launch launch{arguments_.data(), environment_.data(), passed, stacks.as<char>() + kStackSize,
                  0};

    // The application's handlers must not run in the children.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    // An application that adopts orphans would adopt this one, and might wait for it to end.
    int adopting = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &adopting);
    prctl(PR_SET_CHILD_SUBREAPER, adoption_ == Adoption::ByCaller ? 1 : 0);
    // With no exit signal, the child is visible only to a wait with __WCLONE.
    const int child =
        __clone(go_between, stacks.as<char>() + 2 * kStackSize, CLONE_VM | CLONE_VFORK, &launch);
    if (child < 0) {
        launch.error = errno;
    } else {
        waitpid(child, nullptr, static_cast<int>(__WCLONE));
    }
    prctl(PR_SET_CHILD_SUBREAPER, adopting);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);

    if (launch.error != 0) {
        throw system_failure("cannot start " + command_.front(), launch.error);
    }
}

} // namespace stepprof::arena
