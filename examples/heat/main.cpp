// Heat flow in a square plate, with OpenMP, and as heat-mpi also with MPI. It has three phases and
// checks its own answer.
//
//   heat [--variant plain|tuned] [--size N] [--steps N] [--checkpoint-every N]
//
// The tuned variant fuses the solver's sweeps and writes its checkpoints in binary.

#include "cg.hpp"
#include "modes.hpp"
#include "team.hpp"

#include <stepprof/stepprof.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

namespace {

using heat::Grid;

/// The diffusivity times the time step, over the square of the grid spacing.
constexpr double kDiffusion = 20;

struct Options {
    bool tuned = false;
    std::size_t size = 640;
    int steps = 30;
    int checkpoint_every = 10;
};

Options parse(const std::vector<std::string>& words) {
    Options options;
    for (std::size_t i = 0; i < words.size(); i += 2) {
        const std::string value = i + 1 < words.size() ? words[i + 1] : "";
        const bool digits =
            value.size() < 9 && value.find_first_not_of("0123456789") == std::string::npos;
        const int number = digits ? std::stoi("0" + value) : 0;
        if (words[i] == "--variant" && (value == "plain" || value == "tuned")) {
            options.tuned = value == "tuned";
        } else if (words[i] == "--size" && number > 0) {
            options.size = static_cast<std::size_t>(number);
        } else if (words[i] == "--steps" && number > 0) {
            options.steps = number;
        } else if (words[i] == "--checkpoint-every" && number > 0) {
            options.checkpoint_every = number;
        } else {
            throw std::runtime_error{"usage: heat [--variant plain|tuned] [--size N] [--steps N] "
                                     "[--checkpoint-every N]"};
        }
    }
    return options;
}

void write_checkpoint(const Grid& u, bool binary) {
    STEPPROF_FUNCTION();
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file{std::tmpfile()};
    for (std::size_t i = 1; file && i <= u.rows(); ++i) {
        if (binary) {
            std::fwrite(&u[i][1], sizeof(double), u.n(), file.get());
            continue;
        }
        for (std::size_t j = 1; j <= u.n(); ++j) {
            std::fprintf(file.get(), "%.17g\n", u[i][j]);
        }
    }
    if (!file || std::fflush(file.get()) != 0) {
        throw std::runtime_error{"cannot write a checkpoint"};
    }
}

double verify(const Grid& u, int steps) {
    STEPPROF_FUNCTION();
    const Grid exact = heat::exact_solution(u.n(), kDiffusion, steps);
    double error = 0;
    for (std::size_t i = 1; i <= u.rows(); ++i) {
        for (std::size_t j = 1; j <= u.n(); ++j) {
            error += std::pow(u[i][j] - exact[i][j], 2);
        }
    }
    return std::sqrt(heat::team::sum(error)) / static_cast<double>(u.n());
}

bool simulate(const Options& options) {
    if (options.size < heat::team::size()) {
        throw std::runtime_error{"there are more ranks than rows"};
    }
    stepprof_metadata("variant", options.tuned ? "tuned" : "plain");
    stepprof_metadata("mesh", (std::to_string(options.size) + "^2").c_str());

    STEPPROF_BEGIN("set_up");
    Grid u = heat::exact_solution(options.size, kDiffusion, 0);
    heat::Stepper stepper{options.size, kDiffusion, options.tuned};
    STEPPROF_END("set_up");
    stepprof_dump("setup", 0);

    for (int step = 1; step <= options.steps; ++step) {
        stepper.advance(u);
        stepprof_dump("solve", step);
        if (step % options.checkpoint_every == 0) {
            write_checkpoint(u, options.tuned);
            stepprof_dump("checkpoint", step);
        }
    }

    const double error = verify(u, options.steps);
    const bool right = error < 1e-8;
    if (heat::team::rank() == 0) {
        std::printf("heat: %d steps, error %.1e: %s\n", options.steps, error,
                    right ? "PASSED" : "FAILED");
    }
    return right;
}

} // namespace

int main(int count, char** values) {
    try {
        const Options options = parse({values + 1, values + count});
        heat::team::join();
        const bool right = simulate(options);
        heat::team::leave();
        return right ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "heat: %s\n", error.what());
        return 2;
    }
}
