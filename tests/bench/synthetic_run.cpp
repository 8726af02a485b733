// Writes a run with known figures, through the collector's own file writer.
//
//   synthetic-run DIR RANKS STEPS KERNELS steps|ticks
//
// In each step a rank spends, in ms:
//
//   step               1
//     force            48 / RANKS, and on the last rank twice that in the second half of the run
//     halo             0.5
//       MPI_Send       2, and as long as it takes the last rank to catch up
//     </script>...     3
//     kernel_N         0.1 to 0.2, for each of KERNELS
//
// It sends two messages of 500 x (its rank + 1) bytes to the next rank. Steps count from 1.

#include "dump/hdf5/snapshot_file.hpp"
#include "dump/model/path_table.hpp"
#include "dump/model/run_files.hpp"
#include "utils/base/parse.hpp"

#include <fstream>
#include <iostream>
#include <map>

namespace {

using namespace stepprof;
using model::Ending;
using model::Series;

constexpr Rank kRanksPerNode = 64;

class SyntheticRun {
public:
    explicit SyntheticRun(const std::vector<std::string>& arguments)
        : directory_{arguments.at(0)}, ranks_{parse_count(arguments.at(1))}, steps_{parse_count(
                                                                                 arguments.at(2))} {
        const auto add = [this](model::PathId parent, std::string name, Category category = {}) {
            return paths_.intern({parent, std::move(name), category, "", 0});
        };
        step_ = add(model::kEmptyPath, "step");
        force_ = add(step_, "force");
        halo_ = add(step_, "halo");
        send_ = add(halo_, "MPI_Send", Category::MpiPointToPoint);
        markup_ = add(step_, "</script><img src=x onerror=alert(1)>{{nonce}}");
        for (int kernel = 0; kernel < std::stoi(arguments.at(3)); ++kernel) {
            add(step_, "kernel_" + std::to_string(kernel));
        }
    }

    void write(Series series) {
        std::filesystem::create_directories(directory_);
        for (int step = 1; step <= steps_; ++step) {
            write_period(series, step - 1, series == Series::Tick ? Ending::Tick : Ending::Dump,
                         step, step);
        }
        write_period(series, steps_, Ending::Exit, steps_ + 1, steps_);
        if (series == Series::Tick) {
            write_period(Series::Interval, 0, Ending::Exit, 1, steps_);
        }
    }

private:
    [[nodiscard]] Nanoseconds time_in(model::PathId path, Rank rank, int step) const {
        const Nanoseconds force = 48 * kMillisecond / ranks_;
        const Nanoseconds delay = step > steps_ / 2 ? force : 0;
        const bool is_late = rank == ranks_ - 1;
        if (path == force_) {
            return force + (is_late ? delay : 0);
        }
        if (path == send_) {
            return 2 * kMillisecond + (is_late ? 0 : delay);
        }
        if (path > markup_) {
            return kMillisecond / 10 + kMillisecond / 1000 * ((rank * path + step) % 100);
        }
        return path == markup_ ? 3 * kMillisecond
                               : (path == halo_ ? kMillisecond / 2 : kMillisecond);
    }

    void add_rank(model::Snapshot& snapshot, model::Process process, int first, int last) {
        const model::ThreadKey thread{process.key, 0};
        const Rank rank = process.key.rank;
        const std::int64_t steps = last - first + 1;
        process.begin = process.end = clocks_[rank];
        for (model::PathId path = step_; steps > 0 && path < std::ssize(paths_.all()); ++path) {
            model::Sample& sample = snapshot.samples.emplace_back();
            sample.key = thread;
            sample.path = path;
            sample.calls = steps;
            for (int step = first; step <= last; ++step) {
                sample.exclusive += time_in(path, rank, step);
            }
            process.end += sample.exclusive;
        }
        if (const std::int64_t size = 500 * (std::int64_t{rank} + 1); steps > 0) {
            snapshot.messages.push_back({thread, send_, Direction::Sent, (rank + 1) % ranks_,
                                         size_class_of(size), 2 * steps, 2 * steps * size});
        }
        clocks_[rank] = process.ending == Ending::Exit ? 0 : process.end;
        snapshot.threads.push_back({thread, process.end - process.begin, process.end});
        snapshot.processes.push_back(std::move(process));
    }

    /// The files that hold the steps from `first` to `last`, which may be none.
    void write_period(Series series, int index, Ending ending, int first, int last) {
        for (Rank base = 0; base < ranks_; base += kRanksPerNode) {
            model::Snapshot snapshot;
            const std::string node = "node" + std::to_string(base / kRanksPerNode);
            snapshot.header = {"synthetic", series, index, node, ranks_};
            snapshot.paths = paths_.all();
            model::Process process;
            process.first_index = process.index = index;
            process.ending = ending;
            process.phase = ending == Ending::Dump ? "solve" : "";
            process.step = last;
            process.host = node;
            for (Rank rank = base; rank < std::min(ranks_, base + kRanksPerNode); ++rank) {
                process.key.rank = rank;
                add_rank(snapshot, process, first, last);
            }
            std::ofstream file;
            file.exceptions(std::ios::failbit | std::ios::badbit);
            file.open(directory_ / model::snapshot_file_name(snapshot.header), std::ios::binary);
            file << hdf5::encode_snapshot(snapshot) << std::flush;
        }
    }

    std::filesystem::path directory_;
    Rank ranks_;
    int steps_;
    model::PathTable paths_;
    model::PathId step_ = 0;
    model::PathId force_ = 0;
    model::PathId halo_ = 0;
    model::PathId send_ = 0;
    model::PathId markup_ = 0; ///< The kernels follow it.
    std::map<Rank, Nanoseconds> clocks_;
};

} // namespace

int main(int count, char** values) {
    try {
        const std::vector<std::string> arguments{values + 1, values + count};
        SyntheticRun{arguments}.write(arguments.at(4) == "ticks" ? Series::Tick : Series::Interval);
    } catch (const std::exception& error) {
        std::cerr << "synthetic-run: " << error.what() << '\n';
        return 1;
    }
}
