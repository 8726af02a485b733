// Programs that use processor time or memory in known places.

#include "subject.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <thread>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace {

[[gnu::always_inline]] inline void spin(long milliseconds) {
    const auto used = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
    };
    for (const long end = used() + milliseconds; used() < end;) {
        for (int turn = 0; turn < 1'000'000; ++turn) {
            asm volatile("");
        }
    }
}

[[gnu::noinline]] void spin_first() {
    spin(150);
}

[[gnu::noinline]] void spin_second() {
    spin(100);
}

} // namespace

/// An interval in one function, and then one in another, on a new thread.
DEFINE_SCENARIO(spinning) {
    spin_first();
    stepprof_dump("first", 1);
    std::thread{spin_second}.join();
    stepprof_dump("second", 2);
}

/// Asks for sampling where the kernel forbids it, as in many containers.
DEFINE_SCENARIO(confined) {
    std::array<sock_filter, 4> rules{{
        {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
        {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_perf_event_open},
        {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EACCES},
        {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW},
    }};
    const sock_fprog program{rules.size(), rules.data()};
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
    setenv("STEPPROF_SAMPLE", "1", 1); // NOLINT(concurrency-mt-unsafe): there is one thread
    subject::work(3);
}

/// Has 64 MiB more in the second of three intervals.
DEFINE_SCENARIO(swelling) {
    constexpr std::size_t size = std::size_t{64} << 20U;
    subject::work(1);
    stepprof_dump("solve", 0);
    void* block =
        mmap(nullptr, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    stepprof_dump("solve", 1);
    EXPECT(munmap(block, size) == 0);
}

/// `number` empty calls on each of two threads, with dumps meanwhile.
DEFINE_SCENARIO(hot) {
    std::thread other{subject::work, number};
    for (int step = 0; step < 10; ++step) {
        subject::work(number / 10);
        stepprof_dump("solve", step);
    }
    stepprof_figures figures{};
    EXPECT(stepprof_query("work", &figures) == STEPPROF_OK && figures.calls == number);
    other.join();
}
