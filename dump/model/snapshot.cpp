#include "dump/model/snapshot.hpp"

#include "utils/base/error.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace stepprof::model {
namespace {

/// Leaves room to add up many figures without overflow; as a time it is over two years.
constexpr std::int64_t kLargestFigure = std::int64_t{1} << 56U;

void require(bool condition, const char* fault) {
    if (!condition) {
        throw Error{fault};
    }
}

bool is_figure(std::int64_t number, std::int64_t least = 0) {
    return least <= number && number <= kLargestFigure;
}

std::set<ProcessKey> validate_processes(const Snapshot& snapshot) {
    require(!snapshot.processes.empty(), "it holds no process");
    require(is_figure(snapshot.header.clock_offset, -kLargestFigure),
            "its clock is impossibly far off");
    std::set<ProcessKey> known;
    for (const Process& process : snapshot.processes) {
        require(known.insert(process.key).second, "a process is listed twice");
        require(0 <= process.key.rank && process.key.rank < snapshot.header.ranks,
                "a rank is out of range");
        require(is_figure(process.first_index) && is_figure(process.index, process.first_index),
                "a process has an impossible index");
        require(is_figure(process.begin, -kLargestFigure) && is_figure(process.end, process.begin),
                "a process ends before it begins");
    }
    return known;
}

void validate_traffic(const Snapshot& snapshot, const std::set<ProcessKey>& processes) {
    const auto is_sound = [&](const auto& row, SizeClass least) {
        return processes.contains(row.key.owner) && 0 <= row.path &&
               row.path < std::ssize(snapshot.paths) && least <= row.size &&
               row.size <= kLargestSizeClass && is_figure(row.count) && is_figure(row.bytes);
    };
    for (const Messages& messages : snapshot.messages) {
        require(is_sound(messages, 0) && messages.peer >= kOutsideWorld,
                "a row of messages is impossible");
    }
    for (const Calls& calls : snapshot.calls) {
        require(is_sound(calls, kNoSize) && is_figure(calls.time) && is_figure(calls.shortest),
                "a row of calls is impossible");
        require(0 <= calls.site && calls.site < std::ssize(snapshot.sites),
                "a call's site is out of range");
    }
}

} // namespace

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

void Sample::add(const Sample& other) {
    calls += other.calls;
    exclusive += other.exclusive;
    if (shortest == kNotMeasured || (other.shortest != kNotMeasured && other.shortest < shortest)) {
        shortest = other.shortest;
    }
    longest = std::max(longest, other.longest);
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const bool measured = counts[i] != kNotMeasured && other.counts[i] != kNotMeasured;
        counts[i] = measured ? counts[i] + other.counts[i] : kNotMeasured;
    }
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
    const std::set<ProcessKey> processes = validate_processes(snapshot);

    require(!snapshot.paths.empty() && snapshot.paths.front().parent == -1,
            "the empty path is missing");
    const auto paths = static_cast<PathId>(snapshot.paths.size());
    for (PathId id = 1; id < paths; ++id) {
        const PathId parent = snapshot.paths[static_cast<std::size_t>(id)].parent;
        require(0 <= parent && parent < id, "a path does not come after its parent");
    }

    for (const Thread& thread : snapshot.threads) {
        require(processes.contains(thread.key.owner), "a thread belongs to no process");
        require(0 <= thread.open_path && thread.open_path < paths, "an open path is out of range");
        require(is_figure(thread.elapsed), "a thread has an impossible time");
    }
    for (const Sample& sample : snapshot.samples) {
        require(processes.contains(sample.key.owner), "a sample belongs to no process");
        require(0 <= sample.path && sample.path < paths, "a sample's path is out of range");
        require(sample.counts.size() == snapshot.counters.size(), "a sample lacks a counter");
        const auto optional = [](std::int64_t number) { return is_figure(number, kNotMeasured); };
        require(is_figure(sample.calls) && is_figure(sample.exclusive) &&
                    optional(sample.shortest) && optional(sample.longest) &&
                    std::all_of(sample.counts.begin(), sample.counts.end(), optional),
                "a sample has an impossible figure");
    }
    for (const Value& value : snapshot.values) {
        require(processes.contains(value.key.owner), "a value belongs to no process");
        require(is_figure(value.count), "a value has an impossible count");
    }
    validate_traffic(snapshot, processes);
}

} // namespace stepprof::model
