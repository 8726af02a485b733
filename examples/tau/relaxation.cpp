// A solver that is instrumented for TAU, and knows nothing of stepprof.

#include <TAU.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

double sweep(std::vector<double>& rod) {
    TAU_PROFILE("sweep", "double (vector&)", TAU_USER);
    double change = 0;
    for (std::size_t i = 1; i + 1 < rod.size(); ++i) {
        const double mean = (rod[i - 1] + rod[i + 1]) / 2;
        change = std::max(change, std::abs(mean - rod[i]));
        rod[i] = mean;
    }
    return change;
}

} // namespace

int main(int argc, char** argv) {
    TAU_INIT(&argc, &argv);
    TAU_PROFILE("main", "", TAU_DEFAULT);
    TAU_PROFILE_SET_NODE(0);
    TAU_METADATA("method", "Gauss-Seidel");
    TAU_REGISTER_EVENT(change, "change");

    std::vector<double> rod(20);
    rod.back() = 1;
    for (int step = 0; step < 5; ++step) {
        TAU_START("relax");
        for (int i = 0; i < 200; ++i) {
            const double largest = sweep(rod);
            TAU_EVENT(change, largest);
        }
        TAU_STOP("relax");
        TAU_PROFILE_SNAPSHOT_1L("solve", step);
    }
    std::printf("middle = %.3f\n", rod[10]);
}
