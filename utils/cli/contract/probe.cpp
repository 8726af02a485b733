// Measures one core, and the way from one thread to another, in about a second. Only the ratios
// between two machines' figures are used, so the kernels are plain ones.

#include "analysis/contract/machine.hpp"
#include "analysis/contract/toml_values.hpp"
#include "analysis/statistics/median.hpp"
#include "utils/base/error.hpp"
#include "utils/base/host.hpp"
#include "utils/cli/output_file.hpp"

#include <atomic>
#include <cstring>
#include <thread>

namespace stepprof::cli {
namespace {

/// The median over a third of a second, and over at least 5 calls.
template <class Kernel>
double usual_time_of(clockid_t clock, Kernel kernel) {
    std::vector<double> times;
    for (const Nanoseconds end = read_clock(clock) + kSecond / 3;
         times.size() < 5 || read_clock(clock) < end;) {
        const Nanoseconds start = read_clock(clock);
        kernel();
        times.push_back(static_cast<double>(read_clock(clock) - start));
    }
    return std::max(analysis::median(std::move(times)), 1.0);
}

/// Keeps the compiler from dropping the stores to this memory.
void keep_stores(const void* memory) {
    asm volatile("" : : "r"(memory) : "memory");
}

double probe_flops() {
    constexpr std::size_t n = 192;
    const std::vector<double> left(n * n, 0.5);
    const std::vector<double> right(n * n, 0.25);
    std::vector<double> product(n * n);
    const double time = usual_time_of(CLOCK_THREAD_CPUTIME_ID, [&] {
        for (std::size_t row = 0; row < n; ++row) {
            for (std::size_t inner = 0; inner < n; ++inner) {
                const double factor = left[row * n + inner];
                for (std::size_t column = 0; column < n; ++column) {
                    product[row * n + column] += factor * right[inner * n + column];
                }
            }
        }
        keep_stores(product.data());
    });
    return 2.0 * n * n * n / time * kSecond;
}

/// Within a node, MPI copies a message into shared memory and out again.
double probe_bandwidth() {
    constexpr std::size_t size = std::size_t{4} << 20U;
    std::vector<char> memory(3 * size, 1);
    const double time = usual_time_of(CLOCK_THREAD_CPUTIME_ID, [&] {
        for (char* from : {memory.data(), memory.data() + size}) {
            std::memcpy(from + size, from, size);
            keep_stores(memory.data());
        }
    });
    return size / time * kSecond;
}

double probe_latency() {
    enum class Turn { Ours, Theirs, Over };
    constexpr int rounds = 20;
    std::atomic turn{Turn::Ours};
    std::thread partner{[&turn] {
        for (Turn seen = turn; seen != Turn::Over; seen = turn) {
            seen == Turn::Theirs ? turn.store(Turn::Ours) : std::this_thread::yield();
        }
    }};
    const double time = usual_time_of(CLOCK_MONOTONIC, [&turn] {
        for (int round = 0; round < rounds; ++round) {
            for (turn = Turn::Theirs; turn == Turn::Theirs;) {
                std::this_thread::yield();
            }
        }
    });
    turn = Turn::Over;
    partner.join();
    return time / (2 * rounds);
}

class ContractProbe final : public Command {
public:
    void declare(Arguments& arguments) override {
        declare_output_file(arguments, [this](const auto& word) { output_ = word; });
    }

    int run() override {
        const contract::Machine machine{host_name() + ", " + cpu_model(), probe_flops(),
                                        probe_bandwidth(), probe_latency()};
        write_output(output_,
                     "# A machine, for `stepprof contract`. The bandwidth and the latency are "
                     "those within a node;\n# for a job on several, type in the network's.\n"
                     "version = " +
                         std::to_string(contract::kFormatVersion) + "\n" +
                         contract::machine_text(machine));
        return kSuccess;
    }

private:
    std::string output_ = kStandardOutput;
};

} // namespace

std::unique_ptr<Command> make_contract_probe() {
    return std::make_unique<ContractProbe>();
}

} // namespace stepprof::cli
