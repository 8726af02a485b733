// stepprof-collector LISTENER DIRECTORY KEY STARTED EVERY NODE POLL
//
// Started by the first process of a run on a node, never by users. It is a child of nobody, and
// first sheds whatever else it has inherited from that process.

#include "dump/collector/server.hpp"
#include "utils/base/parse.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

using namespace stepprof;

/// An inherited pipe would keep `app | less` from ending.
void keep_only(int kept) {
    std::vector<int> inherited;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/fd"}) {
        inherited.push_back(
            static_cast<int>(to_integer(entry.path().filename().string()).value_or(kept)));
    }
    for (const int descriptor : inherited) {
        if (descriptor != kept) {
            close(descriptor);
        }
    }
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        open("/dev/null", O_RDWR);
    }
}

/// A batch system signals every process of a job. The collector has to outlive them to publish,
/// and ends by itself when they have gone.
void ignore_job_signals() {
    for (const int number :
         {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU, SIGXFSZ}) {
        static_cast<void>(std::signal(number, SIG_IGN));
    }
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

/// SCHED_BATCH keeps a wake-up from preempting the application inside its dump call, while a lower
/// priority would starve the collector on a full node.
void yield_to_application() {
    std::array<cpu_set_t, 8> every_core{};
    std::memset(every_core.data(), 0xff, sizeof every_core);
    sched_setaffinity(0, sizeof every_core, every_core.data());
    const sched_param priority{};
    sched_setscheduler(0, SCHED_BATCH, &priority);
}

/// Each process of the node takes two, and if it is sampled another for each processor.
void allow_many_descriptors() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

} // namespace

int main(int count, char** values) {
    const std::vector<std::string> arguments{values + 1, values + count};
    const auto number = [&](std::size_t position) {
        return arguments.size() == 7 ? to_integer(arguments[position]) : std::nullopt;
    };
    const auto listener = number(0);
    const auto started = number(3);
    const auto every = number(4);
    const auto poll = number(6);
    if (!listener || !started || !every || !poll) {
        std::fputs("stepprof-collector is started by stepprof, not by hand\n", stderr);
        return 2;
    }
    try {
        yield_to_application();
        ignore_job_signals();
        keep_only(static_cast<int>(*listener));
        allow_many_descriptors();
        std::filesystem::current_path("/");
        // Looking up a call site must not wait for a server.
        unsetenv("DEBUGINFOD_URLS"); // NOLINT(concurrency-mt-unsafe): there is one thread so far

        collector::Server server{
            Descriptor{static_cast<int>(*listener)},
            {find_again({arguments[1], arguments[2], *started}), *every, arguments[5], *poll}};
        server.run();
        _exit(0); // Before the server's destructor, which would hang up on its last clients.
    } catch (const std::exception&) {
        return 1; // The clients report that the collector has gone.
    }
}
