#include "subject.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using subject::pause_at;
using subject::work;

namespace {

[[gnu::constructor]] void before_main(int count, char** values) {
    if (count > 1 && std::string_view{values[1]} == "late_events") {
        STEPPROF_SCOPE("constructor");
    }
}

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
    STEPPROF_VALUE("step", 0);
    stepprof_dump("first", 0);
    stepprof_flush();
    pause_at("ready");
    int result = STEPPROF_OK;
    for (int step = 1; step <= number; ++step) {
        work(1);
        STEPPROF_VALUE("step", step);
        result = stepprof_dump("second", step);
    }
    pause_at("dumped");
    std::printf("%d %d\n", result, stepprof_flush());
    pause_at("flushed");
}

DEFINE_SCENARIO(paused_burst) {
    work(1);
    stepprof_dump("first", 0);
    stepprof_flush();
    pause_at("ready");
    work(number);
    pause_at("worked");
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

/// Starts children in every way while another thread records, and then becomes `subject unwinding`.
/// Prints the other thread's calls.
DEFINE_SCENARIO(forks_while_busy) {
    work(1);
    long calls = 0;
    {
        const std::jthread other{[&calls](const std::stop_token& stop) {
            for (; !stop.stop_requested(); ++calls) {
                const std::string name = "busy " + std::to_string(calls % 5000);
                STEPPROF_SCOPE(name.c_str());
            }
        }};
        for (int child = 0; child < 10; ++child) {
            if (fork() == 0) {
                work(10);
                std::exit(0); // NOLINT(concurrency-mt-unsafe)
            }
            int status = 0;
            EXPECT(wait(&status) > 0 && status == 0);
        }
        // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor)
        EXPECT(std::system("exit 3") == 3 << 8);
        EXPECT(wait(nullptr) == -1 && errno == ECHILD);
    }
    std::printf("%ld", calls);
    std::fflush(stdout);
    execl("/proc/self/exe", "subject", "unwinding", nullptr);
}

DEFINE_SCENARIO(adopts_orphans) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    work(1);
    EXPECT(wait(nullptr) == -1 && errno == ECHILD);
    int adopting = 0;
    EXPECT(prctl(PR_GET_CHILD_SUBREAPER, &adopting) == 0 && adopting == 1);
}

/// Records, with no dump, until there is a file "done".
DEFINE_SCENARIO(busy) {
    while (access("done", F_OK) != 0) {
        work(1);
        subject::sleep_ms(1);
    }
}

/// Steps until it is told to stop, and says when its actuator changes.
DEFINE_SCENARIO(steered) {
    const double greatest = number > 0 ? number : 10;
    double size = -1;
    for (int step = 1; stepprof_stop_requested() == 0; ++step) {
        EXPECT(step < 12'000);
        if (const double now = stepprof_actuator("size", 2, 1, greatest);
            std::exchange(size, now) != now) {
            std::printf("size %g from step %d\n", size, step);
            std::fflush(stdout);
        }
        {
            STEPPROF_SCOPE("outer");
            work(1);
            subject::sleep_ms(10);
        }
        EXPECT(stepprof_actuator("size", 2, 1, greatest) == size);
        stepprof_dump("solve", step);
    }
}

/// Pauses within "outer" at "1", "2" and "3", each time before ten times as many calls.
DEFINE_SCENARIO(stages) {
    STEPPROF_SCOPE("outer");
    work(1);
    for (int stage = 1, calls = 10; stage <= 3; ++stage, calls *= 10) {
        pause_at(std::to_string(stage));
        work(calls);
    }
}
