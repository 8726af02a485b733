// Times start/stop pairs of every timer that is linked in.
//
//   pairs PAIRS ROUNDS SHAPE...
//
// The timers take turns in short rounds, so that each round's ratios see the same machine. It
// prints a line for each round: the shape, the timer, and nanoseconds per pair.

#include "tests/bench/timers.hpp"
#include "utils/base/time.hpp"

#include <atomic>
#include <iostream>
#include <map>

std::vector<bench::Timer>& bench::timers() {
    static std::vector<Timer> all;
    return all;
}

namespace {

double time_per_pair(bench::Shape shape, long pairs) {
    const auto start = stepprof::monotonic_now();
    shape(pairs);
    return static_cast<double>(stepprof::monotonic_now() - start) / static_cast<double>(pairs);
}

/// The mean over two threads that start together.
double time_on_two_threads(bench::Shape shape, long pairs) {
    std::atomic<int> ready = 0;
    std::atomic<double> sum = 0;
    bench::on_two_threads([&] {
        for (++ready; ready < 2;) {
        }
        sum += time_per_pair(shape, pairs);
    });
    return sum / 2;
}

void run(const std::vector<std::string>& arguments) {
    const long pairs = std::stol(arguments.at(0));
    const int rounds = std::stoi(arguments.at(1));
    const std::map<std::string, bench::Shape bench::Shapes::*> shapes{
        {"hot", &bench::Shapes::hot},
        {"deep", &bench::Shapes::deep},
        {"wide", &bench::Shapes::wide},
        {"threads", &bench::Shapes::hot},
    };
    for (const bench::Timer& timer : bench::timers()) {
        if (timer.set_up != nullptr) {
            timer.set_up();
        }
    }
    for (const std::string& name : std::vector(arguments.begin() + 2, arguments.end())) {
        const auto measure = name == "threads" ? time_on_two_threads : time_per_pair;
        for (int round = 0; round < rounds; ++round) {
            for (const bench::Timer& timer : bench::timers()) {
                const double time = measure(timer.shapes.*shapes.at(name), pairs);
                std::cout << name << ' ' << timer.name << ' ' << time << '\n';
            }
        }
    }
}

} // namespace

int main(int count, char** values) {
    try {
        run({values + 1, values + count});
    } catch (const std::exception& error) {
        std::cerr << "pairs: " << error.what() << '\n';
        return 1;
    }
}
