#include "subject.hpp"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include <sys/mman.h>
#include <unistd.h>

namespace {

std::vector<std::jthread> start_threads(int count, const auto& work) {
    std::vector<std::jthread> threads;
    threads.reserve(static_cast<std::size_t>(count));
    for (int thread = 0; thread < count; ++thread) {
        threads.emplace_back(work);
    }
    return threads;
}

/// In bursts that even a slow disk can write before the collector would merge them.
void dump_in_pace(int step) {
    EXPECT(stepprof_dump("solve", step) == STEPPROF_OK);
    EXPECT(step % 250 != 249 || stepprof_flush() == STEPPROF_OK);
}

void touch_pages(std::size_t pages) {
    const auto page = static_cast<std::size_t>(getpagesize());
    void* memory =
        mmap(nullptr, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, pages * page, MADV_NOHUGEPAGE);
    for (std::size_t i = 0; i < pages; ++i) {
        static_cast<volatile char*>(memory)[i * page] = 1;
    }
    munmap(memory, pages * page);
}

} // namespace

/// In step s, each of three threads makes s % 7 + 1 calls.
DEFINE_SCENARIO(quick_dumps) {
    std::barrier all{3};
    const auto work = [&](int step) {
        subject::work(step % 7 + 1);
        all.arrive_and_wait();
    };
    const auto threads = start_threads(2, [&] {
        for (int step = 0; step < number; ++step) {
            work(step);
            all.arrive_and_wait();
        }
    });
    for (int step = 0; step < number; ++step) {
        work(step);
        dump_in_pace(step);
        all.arrive_and_wait();
    }
}

/// Prints how many laps the threads made in all.
DEFINE_SCENARIO(never_pausing) {
    std::atomic<long> laps = 0;
    std::barrier started{4};
    {
        const auto threads = start_threads(3, [&](const std::stop_token& stop) {
            started.arrive_and_wait();
            long own = 0;
            do {
                STEPPROF_SCOPE("outer");
                STEPPROF_SCOPE("inner");
                ++own;
            } while (!stop.stop_requested());
            laps += own;
        });
        started.arrive_and_wait();
        for (int step = 0; step < number; ++step) {
            dump_in_pace(step);
        }
    }
    std::printf("%ld", laps.load());
}

/// `number` threads in turn, then 600 at once.
DEFINE_SCENARIO(many_threads) {
    for (int thread = 0; thread < number; ++thread) {
        std::thread{subject::work, 1}.join();
    }
    std::barrier all{600};
    start_threads(600, [&] {
        STEPPROF_SCOPE("work");
        all.arrive_and_wait();
    });
}

/// Thread n touches 1,000 n pages in "faults", inside "outer", and then sleeps in "idle".
DEFINE_SCENARIO(page_faults) {
    const auto work = [](std::size_t pages) {
        STEPPROF_SCOPE("outer");
        {
            STEPPROF_SCOPE("faults");
            touch_pages(pages);
        }
        STEPPROF_SCOPE("idle");
        subject::sleep_ms(200);
    };
    STEPPROF_BEGIN("open");
    touch_pages(500);
    stepprof_dump("setup", 0);
    STEPPROF_END("open");
    std::thread{work, 1000}.join();
    std::thread{work, 2000}.join();
}

DEFINE_SCENARIO(handed_over) {
    STEPPROF_BEGIN("task");
    std::thread{[] {
        STEPPROF_SCOPE("worker");
        STEPPROF_END("task");
        subject::work(1);
    }}.join();
    subject::work(2);
}

/// Checks that `number` threads in turn leave no more descriptors and mappings than the first 300.
DEFINE_SCENARIO(thread_churn) {
    const auto holdings = [](int threads) {
        for (int thread = 0; thread < threads; ++thread) {
            std::thread{subject::work, 1}.join();
        }
        std::ifstream maps{"/proc/self/maps"};
        return std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {}) +
               std::count(std::istreambuf_iterator{maps}, {}, '\n');
    };
    const auto early = holdings(300);
    EXPECT(holdings(number - 300) <= early + 10);
}
