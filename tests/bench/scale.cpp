// A job of any size, to see that costs grow in step with it.
//
//   scale PATHS THREADS DUMPS
//
// Each thread visits every path, ten to a parent, between two dumps. It prints lines of a name and
// a number.

#include "tests/bench/resident.hpp"

#include <stepprof/stepprof.h>

#include <barrier>
#include <iostream>
#include <thread>
#include <vector>

namespace {

void run(int paths, int threads, int dumps) {
    constexpr int family = 10;
    std::vector<std::string> names;
    names.reserve(static_cast<std::size_t>(paths));
    for (int path = 0; path < paths; ++path) {
        names.push_back("region_" + std::to_string(path));
    }
    stepprof_metadata("started", "yes");
    const long bare = resident_bytes();

    const int flush_every = paths * threads > 1000 ? 1 : 100;
    int step = 0;
    std::barrier all{threads, [&]() noexcept {
                         stepprof_dump("step", step);
                         // Often enough that no interval is merged.
                         if (++step % flush_every == 0) {
                             stepprof_flush();
                         }
                     }};
    const auto work = [&] {
        for (int dump = 0; dump < dumps; ++dump) {
            for (std::size_t parent = 0; parent + family <= names.size(); parent += family) {
                STEPPROF_SCOPE(names[parent].c_str());
                for (std::size_t child = 1; child < family; ++child) {
                    STEPPROF_SCOPE(names[parent + child].c_str());
                }
            }
            all.arrive_and_wait();
        }
    };
    std::vector<std::jthread> others;
    for (int thread = 1; thread < threads; ++thread) {
        others.emplace_back(work);
    }
    work();
    others.clear();
    std::cout << "added_bytes " << resident_bytes() - bare << '\n';
}

} // namespace

int main(int count, char** values) {
    try {
        const std::vector<std::string> arguments{values + 1, values + count};
        run(std::stoi(arguments.at(0)), std::stoi(arguments.at(1)), std::stoi(arguments.at(2)));
    } catch (const std::exception& error) {
        std::cerr << "scale: " << error.what() << '\n';
        return 1;
    }
}
