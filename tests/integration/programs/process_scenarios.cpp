#include "subject.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using subject::pause_at;

namespace {

void work(int calls) {
    for (int call = 0; call < calls; ++call) {
        STEPPROF_SCOPE("work");
    }
}

std::atomic<int> alarms = 0;

} // namespace

/// Makes 12 calls, over a dump, and then stays inside a region on each of two threads.
DEFINE_SCENARIO(stuck) {
    STEPPROF_SCOPE("main");
    work(5);
    stepprof_dump("solve", 0);
    work(7);
    std::atomic<bool> inside = false;
    const std::jthread other{[&](const std::stop_token& stop) {
        STEPPROF_SCOPE("helper");
        for (inside = true; !stop.stop_requested();) {
            subject::sleep_ms(1);
        }
    }};
    while (!inside) {
        subject::sleep_ms(1);
    }
    STEPPROF_SCOPE("waiting");
    pause_at("ready");
}

DEFINE_SCENARIO(exits_inside) {
    STEPPROF_BEGIN("open");
    subject::sleep_ms(50);
    std::exit(number); // NOLINT(concurrency-mt-unsafe)
}

/// Flushes one dump, pauses, and then makes `number` more. Prints the results of the last dump and
/// of a flush.
DEFINE_SCENARIO(paused) {
    work(1);
    stepprof_dump("first", 0);
    stepprof_flush();
    pause_at("ready");
    int result = STEPPROF_OK;
    for (int step = 1; step <= number; ++step) {
        work(1);
        result = stepprof_dump("second", step);
    }
    pause_at("dumped");
    std::printf("%d %d\n", result, stepprof_flush());
    pause_at("flushed");
}

DEFINE_SCENARIO(forks) {
    STEPPROF_SCOPE("main");
    work(3);
    for (const bool records : {true, false}) {
        const pid_t child = fork();
        if (child == 0) {
            work(records ? 20 : 0);
            std::exit(5); // NOLINT(concurrency-mt-unsafe)
        }
        int status = 0;
        EXPECT(wait(&status) == child && WEXITSTATUS(status) == 5);
    }
    EXPECT(wait(nullptr) == -1 && errno == ECHILD);
    work(4);
}

/// Two children record and exit before their parent's first event.
DEFINE_SCENARIO(forks_first) {
    for (int child = 0; child < 2; ++child) {
        if (fork() == 0) {
            work(10);
            std::exit(0); // NOLINT(concurrency-mt-unsafe)
        }
        EXPECT(wait(nullptr) > 0);
    }
    work(1);
}

DEFINE_SCENARIO(forks_late) {
    for (int step = 0; step < 3; ++step) {
        stepprof_dump("solve", step);
    }
    if (fork() == 0) {
        work(20);
        std::exit(0); // NOLINT(concurrency-mt-unsafe)
    }
    EXPECT(wait(nullptr) > 0);
}

/// Checks that nothing reads from the files that take the place of closed descriptors.
DEFINE_SCENARIO(reopens_descriptors) {
    work(1);
    closefrom(3);
    while (open("/proc/self/exe", O_RDONLY) < 63) {
    }
    work(1);
    for (int descriptor = 3; descriptor < 64; ++descriptor) {
        EXPECT(lseek(descriptor, 0, SEEK_CUR) == 0);
    }
}

/// Leaves an empty file "mine", which it has opened under every low descriptor.
DEFINE_SCENARIO(closes_descriptors) {
    work(1);
    for (int descriptor = 3; descriptor < 64; ++descriptor) {
        close(descriptor);
    }
    while (open("mine", O_WRONLY | O_CREAT, 0600) < 63) {
    }
    EXPECT(chdir("/") == 0);
    work(2);
    EXPECT(stepprof_dump("solve", 0) == STEPPROF_OK);
    EXPECT(stepprof_flush() == STEPPROF_OK);
    work(4);
}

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

DEFINE_SCENARIO(late_events) {
    struct Late {
        ~Late() { work(1); }
    };
    static const Late global;
    std::thread{[] {
        static thread_local const Late local;
        work(1);
    }}.join();
    std::thread{[] {
        for (;;) {
            STEPPROF_SCOPE("detached");
        }
    }}.detach();
    subject::sleep_ms(20);
}
