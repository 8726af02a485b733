#include "subject.hpp"

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include <sys/time.h>
#include <unistd.h>

using subject::work;

namespace {

std::atomic<int> alarms = 0;

} // namespace

/// Prints how many calls it made outside the handler.
DEFINE_SCENARIO(signal_handlers) {
    work(1);
    std::signal(SIGALRM, [](int) {
        STEPPROF_SCOPE("handler");
        ++alarms;
    });
    itimerval timer{{0, 200}, {0, 200}};
    setitimer(ITIMER_REAL, &timer, nullptr);
    long calls = 1;
    for (; alarms < 500; calls += 100) {
        work(100);
    }
    timer = {};
    setitimer(ITIMER_REAL, &timer, nullptr);
    std::printf("%ld", calls);
}

/// Dumps from a handler that interrupts malloc(), and then exits from one that interrupts events.
DEFINE_SCENARIO(dumps_and_exits_in_handlers) {
    work(1);
    std::thread{[] {}}.join(); // From now on malloc() takes its lock.
    stepprof_dump("alarm", 0);
    std::signal(SIGALRM, [](int) {
        if (++alarms == 40) {
            std::exit(0); // NOLINT(concurrency-mt-unsafe,bugprone-signal-handler)
        }
        for (int dump = 0; dump < 2 && alarms < 30; ++dump) {
            stepprof_dump("alarm", alarms);
        }
    });
    const itimerval timer{{0, 2000}, {0, 2000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
    while (alarms < 30) {
        void* volatile block = std::malloc(5000);
        std::free(block);
    }
    for (;;) {
        work(1);
    }
}

/// Checks that recording leaves every handler and the mask alone, and exits from its own handler.
DEFINE_SCENARIO(own_handlers) {
    const auto handling = [] {
        std::vector<std::pair<void (*)(int), int>> all;
        sigset_t blocked;
        pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
        for (int signal = 1; signal < NSIG; ++signal) {
            struct sigaction action {};
            sigaction(signal, nullptr, &action);
            all.emplace_back(action.sa_handler, sigismember(&blocked, signal));
        }
        return all;
    };
    std::signal(SIGTERM, [](int) { _exit(42); });
    const auto before = handling();
    work(3);
    stepprof_dump("solve", 0);
    stepprof_flush();
    EXPECT(handling() == before);
    std::raise(SIGTERM);
}

/// Leaves a handler by siglongjmp until that has cut an event short.
DEFINE_SCENARIO(jumps_out_of_an_event) {
    static sigjmp_buf back;
    work(1);
    std::signal(SIGALRM, [](int) { siglongjmp(back, 1); });
    sigsetjmp(back, 1);
    if (stepprof_query("work", nullptr) != STEPPROF_ERROR_BUSY) {
        const itimerval once{{0, 0}, {0, 200}};
        setitimer(ITIMER_REAL, &once, nullptr);
        for (;;) {
            work(1);
        }
    }
    work(1);
}
