#include "tests/bench/timers.hpp"

void bench::on_two_threads(const std::function<void()>& work) {
#pragma omp parallel num_threads(2)
    work();
}
