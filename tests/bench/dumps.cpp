// Measures dumps and memory with 10,000 paths, of distinct names, on each thread.
//
//   dumps idle|busy THREADS DUMPS MILLISECONDS
//
// Every path is visited between two dumps. With "idle" the other threads then wait; with "busy"
// they go on recording, and the dumping thread spins. It prints lines of a name and a number.

#include "tests/bench/resident.hpp"
#include "utils/base/time.hpp"

#include <stepprof/stepprof.h>

#include <atomic>
#include <barrier>
#include <cstdio>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

namespace {

using stepprof::monotonic_now;

constexpr int kPaths = 10'000;

struct Workload {
    std::vector<std::string> names;
    std::atomic<long> calls = 0;

    Workload() {
        for (int path = 0; path < kPaths; ++path) {
            names.push_back("region_" + std::to_string(path));
        }
    }

    void visit_all() {
        for (const std::string& name : names) {
            stepprof_begin(name.c_str());
            stepprof_end(name.c_str());
        }
        calls += kPaths;
    }
};

/// What the peers do at a dump: a line of name, calls and times for each row, into a file.
long time_to_print(const Workload& workload, int threads) {
    const auto start = monotonic_now();
    std::FILE* file = std::fopen("rows.txt", "w");
    if (file == nullptr) {
        throw std::runtime_error{"cannot write rows.txt"};
    }
    long row = 0;
    for (int thread = 0; thread < threads; ++thread) {
        for (const std::string& name : workload.names) {
            const double time = 0.027 * static_cast<double>(++row % 997);
            std::fprintf(file, "\"%s\" %ld %.6g %.6g\n", name.c_str(), row % 100, time, 2 * time);
        }
    }
    std::fclose(file);
    return monotonic_now() - start;
}

void run(bool busy, int threads, int dumps, stepprof::Nanoseconds period) {
    Workload workload;
    for (int round = 0; round < 5; ++round) {
        std::cout << "print_ns " << time_to_print(workload, threads) << '\n';
    }

    std::barrier all{threads};
    std::atomic<bool> done = false;
    std::vector<std::jthread> others;
    for (int thread = 1; thread < threads; ++thread) {
        others.emplace_back([&] {
            for (all.arrive_and_wait(); !done; all.arrive_and_wait()) {
                workload.visit_all();
                all.arrive_and_wait();
                while (busy && !done) {
                    workload.visit_all();
                }
            }
        });
    }

    stepprof_metadata("started", "yes");
    const long bare = resident_bytes();
    auto due = monotonic_now();
    for (int dump = 0; dump < dumps; ++dump) {
        if (dump == 0 || !busy) {
            all.arrive_and_wait();
        }
        workload.visit_all();
        if (dump == 0 || !busy) {
            all.arrive_and_wait();
        }
        for (due += period; monotonic_now() < due;) {
            if (!busy) {
                stepprof::nap(due - monotonic_now());
            }
        }
        const auto start = monotonic_now();
        stepprof_dump("step", dump);
        const auto stall = monotonic_now() - start;
        if (period == 0) {
            stepprof_flush();
        }
        std::cout << "stall_ns " << stall << "\nadded_bytes " << resident_bytes() - bare << '\n';
    }
    done = true;
    all.arrive_and_wait();
    others.clear();
    std::cout << "calls " << workload.calls << '\n';
}

} // namespace

int main(int count, char** values) {
    try {
        const std::vector<std::string> arguments{values + 1, values + count};
        run(arguments.at(0) == "busy", std::stoi(arguments.at(1)), std::stoi(arguments.at(2)),
            std::stoi(arguments.at(3)) * stepprof::kMillisecond);
    } catch (const std::exception& error) {
        std::cerr << "dumps: " << error.what() << '\n';
        return 1;
    }
}
