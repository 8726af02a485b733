#include "tests/bench/timers.hpp"

#include <thread>

void bench::on_two_threads(const std::function<void()>& work) {
    const std::jthread other{work};
    work();
}
