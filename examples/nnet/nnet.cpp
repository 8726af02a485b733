// Trains a small neural net to tell points inside a ball from points outside, on OpenMP threads.
// The training scales. Making the patterns does not, since one generator serves all of them.
//
// Usage: nnet [PATTERNS [EPOCHS]]

#include <stepprof/stepprof.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr std::size_t kInputs = 4; // The last is always 1, for the bias.
constexpr std::size_t kHidden = 24;

using Input = std::array<double, kInputs>;
using Layer = std::array<double, kHidden>;

struct Pattern {
    Input input{};
    double target = 0;
};

struct Weights {
    std::array<Input, kHidden> hidden{};
    Layer output{};
};

Weights initial_weights(std::mt19937& generator) {
    STEPPROF_SCOPE("init");
    std::normal_distribution<double> normal;
    Weights weights;
    for (Input& unit : weights.hidden) {
        std::generate(unit.begin(), unit.end(), [&] { return normal(generator); });
    }
    return weights;
}

/// Each coordinate is the mean of many noisy readings.
std::vector<Pattern> make_patterns(std::size_t count, std::mt19937& generator) {
    STEPPROF_SCOPE("pats");
    constexpr int readings = 150;
    std::normal_distribution<double> reading{0, std::sqrt(readings)};
    std::vector<Pattern> patterns(count);
    for (auto& [input, target] : patterns) {
        for (double& coordinate : input) {
            for (int i = 0; i < readings; ++i) {
                coordinate += reading(generator) / readings;
            }
        }
        input.back() = 1;
        target = std::hypot(input[0], input[1], input[2]) < 1.5 ? 1 : -1;
    }
    return patterns;
}

/// Adds one pattern's gradient, and returns its squared error.
double learn_from(const Pattern& pattern, const Weights& weights, Weights& gradient) {
    Layer activity{};
    for (std::size_t unit = 0; unit < kHidden; ++unit) {
        activity[unit] = std::tanh(std::inner_product(pattern.input.begin(), pattern.input.end(),
                                                      weights.hidden[unit].begin(), 0.0));
    }
    const double error =
        std::inner_product(activity.begin(), activity.end(), weights.output.begin(), 0.0) -
        pattern.target;
    for (std::size_t unit = 0; unit < kHidden; ++unit) {
        gradient.output[unit] += error * activity[unit];
        const double slope = error * weights.output[unit] * (1 - activity[unit] * activity[unit]);
        for (std::size_t i = 0; i < kInputs; ++i) {
            gradient.hidden[unit][i] += slope * pattern.input[i];
        }
    }
    return error * error;
}

void descend(Weights& weights, const Weights& gradient, double rate) {
    STEPPROF_SCOPE("wts");
    for (std::size_t unit = 0; unit < kHidden; ++unit) {
        weights.output[unit] -= rate * gradient.output[unit];
        for (std::size_t i = 0; i < kInputs; ++i) {
            weights.hidden[unit][i] -= rate * gradient.hidden[unit][i];
        }
    }
}

/// Returns the mean squared error of the last epoch.
double train(Weights& weights, const std::vector<Pattern>& patterns, int epochs) {
    STEPPROF_SCOPE("train");
    const auto count = static_cast<double>(patterns.size());
    double error = 0;
    for (int epoch = 1; epoch <= epochs; ++epoch) {
        error = 0;
#pragma omp parallel default(none) shared(weights, patterns, count) reduction(+ : error)
        {
            Weights gradient;
            {
                STEPPROF_SCOPE("acts");
#pragma omp for
                for (const Pattern& pattern : patterns) {
                    error += learn_from(pattern, weights, gradient) / count;
                }
            }
#pragma omp critical
            descend(weights, gradient, 0.15 / count);
        }
        stepprof_dump("train", epoch);
    }
    return error;
}

} // namespace

int main(int argc, char** argv) {
    const long patterns = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 50'000;
    const long epochs = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 40;
    if (patterns < 1 || epochs < 1 || epochs > 1'000'000) {
        std::puts("Usage: nnet [PATTERNS [EPOCHS]]");
        return 2;
    }
    STEPPROF_SCOPE("nnet");
    std::mt19937 generator{static_cast<unsigned>(patterns)};
    Weights weights = initial_weights(generator);
    const std::vector<Pattern> examples =
        make_patterns(static_cast<std::size_t>(patterns), generator);
    std::printf("mean squared error %.4f\n", train(weights, examples, static_cast<int>(epochs)));
    return 0;
}
