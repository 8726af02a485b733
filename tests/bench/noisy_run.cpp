// Writes a synthetic run with times as noisy as real ones, through the collector's own outlet.
//
//   noisy-run DIR RANKS STEPS PATHS [RANKS_PER_NODE [SEED]]
//
// It prints the calls and the exclusive time that it has written. The paths are a tree with four
// children to a parent. A call takes from 200 ns to 200 us. Half of the paths are called once a
// step and the others up to 1,000 times, and one in five of those by a number that varies by 20%.
// Every time varies by 10% from rank to rank and from step to step, to the nanosecond, and the
// longest call has a heavy tail. Steps count from 1, and the last interval is empty.

#include "dump/collector/outlet.hpp"
#include "utils/base/parse.hpp"

#include <cmath>
#include <iostream>
#include <random>

namespace {

using namespace stepprof;

constexpr std::size_t kChildren = 4;

class NoisyRun {
public:
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every seed gets the same kernels
    explicit NoisyRun(const std::vector<std::string>& arguments)
        : run_{claim_run_directory(arguments.at(0), {unique_name()}, unix_now()).run},
          ranks_{parse_count(arguments.at(1))}, steps_{parse_count(arguments.at(2))},
          per_node_{arguments.size() > 4 ? parse_count(arguments[4]) : 64} {
        const auto paths = static_cast<std::size_t>(parse_count(arguments.at(3)));
        for (std::size_t id = 1; id <= paths; ++id) {
            paths_.push_back({static_cast<model::PathId>((id - 1) / kChildren),
                              "solver::kernel_" + std::to_string(id), Category::User,
                              "src/solver.cpp", static_cast<std::int32_t>(10 * id)});
            kernels_.push_back({200 * std::pow(1000, uniform()),
                                id % 2 == 0 ? std::ceil(std::pow(1000, uniform())) : 1,
                                id % 10 == 0});
        }
        random_.seed(arguments.size() > 5 ? std::stoul(arguments[5]) : 1);
    }

    void write() {
        for (Rank first = 0; first < ranks_; first += per_node_) {
            write_node("node" + std::to_string(first / per_node_), first,
                       std::min(ranks_, first + per_node_));
        }
        std::cout << calls_ << ' ' << time_ << '\n';
    }

private:
    struct Kernel {
        double call_time = 0;
        double calls = 0;
        bool varies = false;
    };

    double uniform() { return std::ldexp(static_cast<double>(random_() >> 11U), -53); }

    /// Near enough to normal, with a mean of 1.
    double noise(double deviation) {
        return 1 + 2 * deviation * (uniform() + uniform() + uniform() - 1.5);
    }

    /// Returns the time of them all.
    Nanoseconds add_samples(std::vector<model::Sample>& samples, model::ThreadKey thread) {
        const std::size_t base = samples.size();
        samples.resize(base + kernels_.size());
        std::vector<Nanoseconds> inclusive(paths_.size());
        for (std::size_t id = kernels_.size(); id > 0; --id) {
            const Kernel& kernel = kernels_[id - 1];
            model::Sample& sample = samples[base + id - 1];
            sample.key = thread;
            sample.path = static_cast<model::PathId>(id);
            sample.calls = std::llround(kernel.calls * (kernel.varies ? noise(0.2) : 1));
            const auto calls = static_cast<double>(sample.calls);
            sample.exclusive = std::llround(calls * kernel.call_time * noise(0.1));
            const Nanoseconds whole = inclusive[id] += sample.exclusive;
            inclusive[static_cast<std::size_t>(paths_[id].parent)] += whole;
            sample.shortest = sample.longest = whole;
            if (sample.calls > 1) {
                const double mean = static_cast<double>(whole) / calls;
                sample.shortest = std::llround(mean * 0.75 * noise(0.1));
                sample.longest = std::min(
                    whole, static_cast<Nanoseconds>(mean * 1.1 / std::sqrt(1 - uniform())));
            }
            calls_ += sample.calls;
        }
        time_ += inclusive.front();
        return inclusive.front();
    }

    void write_node(const std::string& node, Rank first, Rank end) {
        collector::Outlet outlet{run_, node};
        model::Snapshot snapshot;
        snapshot.paths = paths_;
        for (Rank rank = first; rank < end; ++rank) {
            model::Process& process = snapshot.processes.emplace_back();
            process.key.rank = rank;
            process.pid = 20'000 + rank - first;
            process.cores = 1;
            process.node_cores = per_node_;
            process.timer_cost_inner = 11 * noise(0.05);
            process.timer_cost_outer = 24 * noise(0.05);
            process.clock = "cycle-counter";
            process.host = node;
            process.cpu = "A synthetic processor with 64 cores";
            process.command = "./synthetic-solver --input mesh.dat";
            outlet.announce({process.key, 0, ""});
        }
        for (std::int64_t index = 0; index <= steps_; ++index) {
            snapshot.header = {"", model::Series::Interval, index, "", ranks_, run_.started_unix};
            snapshot.samples.clear();
            snapshot.threads.clear();
            const bool is_step = index < steps_;
            snapshot.paths.resize(is_step ? paths_.size() : 1);
            for (model::Process& process : snapshot.processes) {
                const model::ThreadKey thread{process.key, 0};
                process.first_index = process.index = index;
                process.ending = is_step ? model::Ending::Dump : model::Ending::Exit;
                process.phase = is_step ? "solve" : "";
                process.step = index + 1;
                process.begin = process.end;
                process.end += is_step ? add_samples(snapshot.samples, thread) : 0;
                process.resident = 4096 * std::llround(250'000 * noise(0.01));
                snapshot.threads.push_back({thread, process.end - process.begin, process.end});
            }
            outlet.write(snapshot);
        }
        outlet.close(true);
    }

    RunDirectory run_;
    Rank ranks_;
    std::int64_t steps_;
    Rank per_node_;
    std::mt19937_64 random_; // NOLINT(cert-msc51-cpp,bugprone-random-generator-seed)
    std::vector<model::Path> paths_ = std::vector<model::Path>(1);
    std::vector<Kernel> kernels_; ///< For each path but the empty one.
    std::int64_t calls_ = 0;
    Nanoseconds time_ = 0;
};

} // namespace

int main(int count, char** values) {
    try {
        NoisyRun{{values + 1, values + count}}.write();
    } catch (const std::exception& error) {
        std::cerr << "noisy-run: " << error.what() << '\n';
        return 1;
    }
}
