// Scenarios for faults that come from outside, and ones that reach into their own arena.

#include "subject.hpp"

#include "dump/arena/layout.hpp"

#include <barrier>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace stepprof;

namespace {

/// What a victim really did, in a file that outlives it. campaign.py reads these fields in order.
struct Truth {
    std::int64_t pid;
    std::array<std::int64_t, 2> calls; ///< Of each thread. One more may be under way.
    std::int64_t values;
    Nanoseconds work_time;
    Nanoseconds longest_dump;
    Nanoseconds longest_flush;
    Nanoseconds exit_began;
};

Nanoseconds time_of(const auto& action) {
    const Nanoseconds start = monotonic_now();
    action();
    return monotonic_now() - start;
}

/// The record of the first region that the initial thread has entered.
struct FirstRegion {
    FirstRegion() {
        std::ifstream maps{"/proc/self/maps"};
        std::string line;
        while (std::getline(maps, line) && line.find("memfd:stepprof") == std::string::npos) {
        }
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        auto* base = reinterpret_cast<std::byte*>(std::stoull(line, nullptr, 16));
        thread = reinterpret_cast<arena::ThreadSlot*>(
            base + reinterpret_cast<arena::Header*>(base)->first_thread);
        node = reinterpret_cast<arena::Node*>(base + thread->blocks[0].get()) +
               arena::kOverflowNode + 1;
    }

    arena::ThreadSlot* thread = nullptr;
    arena::Node* node = nullptr;
};

} // namespace

/// A small solver on two threads, which prints its result and exits with status 7.
DEFINE_SCENARIO(victim) {
    const char* name = std::getenv("TRUTH"); // NOLINT(concurrency-mt-unsafe)
    EXPECT(name != nullptr);
    const int file = open(name, O_RDWR);
    EXPECT(file >= 0);
    Truth& truth = *static_cast<Truth*>(
        mmap(nullptr, sizeof(Truth), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    truth.pid = getpid();

    std::array<std::uint64_t, 2> states{1, 2};
    std::barrier both{2};
    const auto advance = [&](std::size_t thread, int step) {
        // Some regions are left behind, so that a new collector has to find what no cut shows.
        const std::string stage = "stage " + std::to_string(step / 8);
        STEPPROF_SCOPE(stage.c_str());
        for (int call = 0; call < 20'000; ++call) {
            STEPPROF_SCOPE("work");
            ++truth.calls[thread];
            states[thread] = states[thread] * 6364136223846793005U + 1;
        }
        subject::sleep_ms(step % 8 < 4 ? 25 : 0);
    };
    std::thread other{[&] {
        for (int step = 0; step < number; ++step) {
            advance(1, step);
            both.arrive_and_wait();
        }
    }};
    for (int step = 0; step < number; ++step) {
        advance(0, step);
        STEPPROF_VALUE("two", 2);
        ++truth.values;
        truth.longest_dump =
            std::max(truth.longest_dump, time_of([step] { stepprof_dump("solve", step); }));
        if (step % 16 == 11) {
            truth.longest_flush = std::max(truth.longest_flush, time_of(stepprof_flush));
        }
        both.arrive_and_wait();
    }
    other.join();
    stepprof_figures figures;
    stepprof_query("work", &figures);
    truth.work_time = figures.exclusive_ns;
    std::printf("%llx\n", static_cast<unsigned long long>(states[0] ^ states[1]));
    truth.exit_began = monotonic_now();
    std::exit(7); // NOLINT(concurrency-mt-unsafe)
}

/// Adds one to a count, as a stray store might, between two dumps.
DEFINE_SCENARIO(scribbles) {
    subject::work(5);
    stepprof_dump("before", 0);
    stepprof_flush();
    subject::work(5);
    FirstRegion{}.node->times.live.calls += 1;
    stepprof_dump("after", 1);
}

/// Makes 2^32 + 5 calls. Unless `number` is 1, it skips most of them by moving its counts on.
DEFINE_SCENARIO(counts_past_32_bits) {
    constexpr std::uint32_t most = 0xffff'fffaU;
    subject::work(1);
    if (number == 1) {
        subject::work(most / 2);
        subject::work(most / 2);
    } else {
        const FirstRegion first;
        first.node->times.live.calls += most;
        first.thread->position.live.check += most;
    }
    stepprof_dump("before", 0);
    subject::work(10);
}

DEFINE_SCENARIO(closes_the_arena) {
    subject::work(1);
    stepprof_dump("first", 0);
    stepprof_flush();
    for (int descriptor = 3; descriptor < 64; ++descriptor) {
        std::error_code ignored;
        const auto target =
            std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
        if (target.string().starts_with("/memfd:")) {
            close(descriptor);
        }
    }
    subject::pause_at("ready");
    subject::work(1);
}
