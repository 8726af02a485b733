#include "dump/model/snapshot.hpp"

#include "dump/model/pools.hpp"
#include "dump/model/validation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

namespace stepprof::model {
namespace {

std::set<ProcessKey> validate_processes(const Snapshot& snapshot) {
    require(!snapshot.processes.empty(), "it holds no process");
    std::set<ProcessKey> known;
    for (const Process& process : snapshot.processes) {
        require(known.insert(process.key).second, "a process is listed twice");
        require(0 <= process.key.rank && process.key.rank < snapshot.header.ranks,
                "a rank is out of range");
        require(is_figure(process.first_index) && is_figure(process.index, process.first_index),
                "a process has an impossible index");
        require(is_figure(process.begin, -kLargestFigure) && is_figure(process.end, process.begin),
                "a process ends before it begins");
        require(0 <= process.key.process && process.key.process <= kMostProcesses &&
                    0 <= process.workers && process.workers <= kMaxWorkers &&
                    is_figure(process.resident, kNotMeasured),
                "a process has an impossible number or size");
    }
    return known;
}

void validate_samples(const std::vector<Sample>& samples, const Snapshot& snapshot,
                      const std::set<ThreadKey>& threads) {
    const auto optional = [](std::int64_t number) { return is_figure(number, kNotMeasured); };
    std::optional<ThreadKey> known;
    for (const Sample& sample : samples) {
        require(sample.key == known || threads.contains(sample.key),
                "a sample belongs to no thread");
        known = sample.key;
        require(0 <= sample.path && sample.path < std::ssize(snapshot.paths),
                "a sample's path is out of range");
        require(sample.counts.size() == snapshot.counters.size(), "a sample lacks a counter");
        require(is_figure(sample.calls) && is_figure(sample.exclusive) &&
                    optional(sample.shortest) && optional(sample.longest) &&
                    std::all_of(sample.counts.begin(), sample.counts.end(), optional),
                "a sample has an impossible figure");
    }
}

void validate_traffic(const Snapshot& snapshot, const std::set<ThreadKey>& threads) {
    const auto is_sound = [&](const auto& row, SizeClass least) {
        return threads.contains(row.key) && 0 <= row.path &&
               row.path < std::ssize(snapshot.paths) && least <= row.size &&
               row.size <= kLargestSizeClass && is_figure(row.count) && is_figure(row.bytes);
    };
    for (const Messages& messages : snapshot.messages) {
        require(is_sound(messages, 0) && messages.peer >= kOutsideWorld &&
                    messages.peer < kMaxRanks,
                "a row of messages is impossible");
    }
    for (const Calls& calls : snapshot.calls) {
        require(is_sound(calls, kNoSize) && is_figure(calls.time) && is_figure(calls.shortest),
                "a row of calls is impossible");
        require(0 <= calls.site && calls.site < std::ssize(snapshot.sites),
                "a call's site is out of range");
    }
}

void validate_estimates(const Snapshot& snapshot, const std::set<ProcessKey>& processes,
                        const std::set<ThreadKey>& threads) {
    const auto is_region = [&](PathId path) {
        return kEmptyPath < path && path < std::ssize(snapshot.paths);
    };
    for (const Estimate& row : snapshot.estimates) {
        require(threads.contains(row.key) && is_region(row.path) && kEmptyPath <= row.payer &&
                    row.payer < row.path && is_figure(row.calls) && is_figure(row.probes) &&
                    is_figure(row.weight) && is_figure(row.weighted_time) && is_figure(row.moved) &&
                    row.variance >= 0,
                "an estimate is impossible");
    }
    for (const Hits& row : snapshot.hits) {
        require(processes.contains(row.owner) && is_region(row.path) && is_figure(row.count) &&
                    is_figure(row.time),
                "a row of hits is impossible");
    }
}

} // namespace

void validate_header(const Header& header) {
    constexpr Nanoseconds latest_start = Nanoseconds{1} << 62U;
    require(0 < header.ranks && header.ranks <= kMaxRanks,
            "it claims an impossible number of ranks");
    require(is_figure(header.index), "its index is impossible");
    require(0 <= header.started_unix && header.started_unix < latest_start &&
                is_figure(header.every),
            "its start or its period is impossible");
    require(is_figure(header.clock_offset, -kLargestFigure) &&
                is_figure(header.clock_error, kNotMeasured),
            "its clock is impossibly far off");
}

void validate_paths(const std::vector<Path>& paths) {
    require(!paths.empty() && paths.front().parent == -1, "the empty path is missing");
    std::vector<std::size_t> depths(paths.size());
    for (std::size_t id = 1; id < paths.size(); ++id) {
        const auto parent = static_cast<std::size_t>(paths[id].parent);
        require(parent < id, "its paths are not a tree: one does not come after its parent");
        depths[id] = depths[parent] + 1;
        require(depths[id] <= kDeepestPath, "a path is impossibly deep");
    }
}

void Estimate::add(const Estimate& other) {
    calls += other.calls;
    probes += other.probes;
    weight += other.weight;
    weighted_time += other.weighted_time;
    variance += other.variance;
    moved += other.moved;
}

void Hits::add(const Hits& other) {
    count += other.count;
    time += other.time;
}

void Messages::add(const Messages& other) {
    count += other.count;
    bytes += other.bytes;
}

void Calls::add(const Calls& other) {
    count += other.count;
    bytes += other.bytes;
    time += other.time;
    shortest = std::min(shortest, other.shortest);
}

void Value::add(const Value& other) {
    count += other.count;
    sum += other.sum;
    min = std::fmin(min, other.min);
    max = std::fmax(max, other.max);
    if (other.last_time >= last_time) {
        last = other.last;
        last_time = other.last_time;
    }
}

void validate(const Snapshot& snapshot) {
    validate_header(snapshot.header);
    validate_paths(snapshot.paths);
    const std::set<ProcessKey> processes = validate_processes(snapshot);
    const auto paths = std::ssize(snapshot.paths);

    std::set<ThreadKey> threads;
    for (const Thread& thread : snapshot.threads) {
        require(processes.contains(thread.key.owner), "a thread belongs to no process");
        require(threads.insert(thread.key).second, "a thread is listed twice");
        require(0 <= thread.open_path && thread.open_path < paths, "an open path is out of range");
        require(is_figure(thread.elapsed), "a thread has an impossible time");
    }
    validate_samples(snapshot.samples, snapshot, threads);
    validate_samples(snapshot.callees, snapshot, threads);
    for (const Value& value : snapshot.values) {
        require(threads.contains(value.key), "a value belongs to no thread");
        require(is_figure(value.count), "a value has an impossible count");
    }
    validate_traffic(snapshot, threads);
    validate_estimates(snapshot, processes, threads);
    validate_pools(snapshot);
}

double largest_sum(const Snapshot& snapshot) {
    double largest = 0;
    const auto add_up = [&largest](const auto& rows, const auto&... figures) {
        const auto sum_of = [&rows](const auto& figure) {
            double sum = 0;
            for (const auto& row : rows) {
                sum += static_cast<double>(std::max<std::int64_t>(0, std::invoke(figure, row)));
            }
            return sum;
        };
        largest = std::max({largest, sum_of(figures)...});
    };
    add_up(snapshot.threads, &Thread::elapsed);
    for (const std::vector<Sample>* samples : {&snapshot.samples, &snapshot.callees}) {
        add_up(*samples, &Sample::calls, &Sample::exclusive);
        for (std::size_t i = 0; i < snapshot.counters.size(); ++i) {
            add_up(*samples, [i](const Sample& sample) { return sample.counts[i]; });
        }
    }
    add_up(snapshot.values, &Value::count);
    add_up(snapshot.messages, &Messages::count, &Messages::bytes);
    add_up(snapshot.calls, &Calls::count, &Calls::bytes, &Calls::time);
    add_up(snapshot.estimates, &Estimate::calls, &Estimate::probes);
    add_up(snapshot.hits, &Hits::count, &Hits::time);
    add_up(snapshot.members, &PoolMember::error);
    add_up(snapshot.spreads, [](const PoolSpread& spread) { return spread.time.sum; });
    return largest;
}

} // namespace stepprof::model
