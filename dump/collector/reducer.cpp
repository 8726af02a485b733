#include "dump/collector/reducer.hpp"

#include "dump/collector/classes.hpp"
#include "dump/collector/snapshots.hpp"
#include "dump/model/pools.hpp"
#include "utils/base/estimate.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace stepprof::collector {
namespace {

using model::PathId;
using model::ProcessKey;
using Keys = std::vector<ProcessKey>;

/// A process's rows of a table that is in the order of the processes.
template <class Row>
std::span<const Row> rows_of_process(const std::vector<Row>& rows, ProcessKey key) {
    // Clang 14 cannot compile the subrange that equal_range returns.
    const auto owner = [](const Row& row) { return row.key.owner; };
    return {std::ranges::lower_bound(rows, key, {}, owner),
            std::ranges::upper_bound(rows, key, {}, owner)};
}

/// The processes that may share a pool: no selection of intervals tells them apart.
std::vector<Keys> cohorts_of(const model::Snapshot& snapshot, const Reducing& reducing) {
    using Label = std::tuple<std::int32_t, std::int64_t, std::int64_t, model::Ending, std::string,
                             std::int64_t, bool>;
    std::map<Label, Keys> by_label;
    for (const model::Process& process : snapshot.processes) {
        if (process.left_out == 0) {
            by_label[{process.key.process, process.first_index, process.index, process.ending,
                      process.phase, process.step, reducing.mingled.contains(process.key)}]
                .push_back(process.key);
        }
    }
    std::vector<Keys> cohorts;
    cohorts.reserve(by_label.size());
    for (auto& [label, keys] : by_label) {
        cohorts.push_back(std::move(keys));
    }
    return cohorts;
}

/// Gives each thread and path a column in each of the lists that it is added to.
class Columns {
public:
    void add(std::vector<double>& figures, std::int32_t thread, PathId path, std::int64_t figure,
             std::size_t kind = 0) {
        const std::size_t column = known_.try_emplace({thread, path, kind}, size()).first->second;
        figures.resize(std::max(figures.size(), column + 1));
        figures[column] += static_cast<double>(figure);
    }
    [[nodiscard]] std::size_t size() const { return known_.size(); }

private:
    std::map<std::tuple<std::int32_t, PathId, std::size_t>, std::size_t> known_;
};

std::vector<Behaviour> behaviours_of(const model::Snapshot& snapshot, const Keys& cohort) {
    enum Count : std::uint8_t { Calls, Bytes, Presence };
    Columns times;
    Columns counts;
    std::vector<Behaviour> behaviours;
    for (const ProcessKey key : cohort) {
        Behaviour& own = behaviours.emplace_back();
        for (const model::Thread& thread : rows_of_process(snapshot.threads, key)) {
            counts.add(own.counts, thread.key.thread, 0, takes_part(thread) ? 1 : 0, Presence);
        }
        for (const model::Sample& sample : rows_of_process(snapshot.samples, key)) {
            times.add(own.times, sample.key.thread, sample.path, sample.exclusive);
            counts.add(own.counts, sample.key.thread, sample.path, sample.calls, Calls);
        }
        for (const model::Calls& calls : rows_of_process(snapshot.calls, key)) {
            counts.add(own.counts, calls.key.thread, calls.path, calls.bytes, Bytes);
        }
    }
    for (Behaviour& behaviour : behaviours) {
        behaviour.times.resize(times.size());
        behaviour.counts.resize(counts.size());
    }
    return behaviours;
}

void add_classes(model::Snapshot& snapshot, const Keys& cohort, double tolerance) {
    const std::vector<Behaviour> behaviours = behaviours_of(snapshot, cohort);
    // A reader's shares are whole nanoseconds.
    const auto rounding = static_cast<double>(behaviours.front().times.size());
    for (const auto& [members, representative, errors] : classify(behaviours, tolerance)) {
        for (std::size_t i = 0; i < members.size(); ++i) {
            snapshot.members.push_back(
                {cohort[members[i]], Reduction::Classes, cohort[representative].rank,
                 static_cast<std::int32_t>(members.size()),
                 members.size() > 1 ? nearest_time(errors[i] + rounding) : 0});
        }
    }
}

void add_pool(model::Snapshot& snapshot, const Keys& cohort, Reduction reduction) {
    for (const ProcessKey key : cohort) {
        snapshot.members.push_back(
            {key, reduction, cohort.front().rank, static_cast<std::int32_t>(cohort.size())});
    }
}

/// Each path's inclusive time on the slowest thread of a process.
std::map<PathId, Nanoseconds> rank_times(std::span<const model::Sample> samples,
                                         const model::PathTable& paths) {
    std::map<std::int32_t, std::map<PathId, Nanoseconds, std::greater<>>> threads;
    for (const model::Sample& sample : samples) {
        threads[sample.key.thread][sample.path] = sample.exclusive;
    }
    std::map<PathId, Nanoseconds> slowest;
    for (auto& [thread, times] : threads) {
        // A parent that this adds lies ahead of the iterator.
        for (const auto& [path, time] : times) {
            if (paths[path].parent > model::kEmptyPath) {
                times[paths[path].parent] += time;
            }
            slowest[path] = std::max(slowest[path], time);
        }
    }
    return slowest;
}

void add_spreads(model::Snapshot& snapshot, ProcessKey pool, const Keys& members,
                 model::Extent extent, const std::vector<model::Sample>& samples,
                 const model::PathTable& paths) {
    std::map<PathId, TimeSpread> spreads;
    for (const ProcessKey key : members) {
        const auto times = rank_times(rows_of_process(samples, key), paths);
        for (const auto& [path, time] : times) {
            const auto [spread, added] = spreads.try_emplace(path);
            if (added && key != members.front()) {
                spread->second = TimeSpread::absent(members.front().rank);
            }
            spread->second.add(TimeSpread::of(key.rank, time));
        }
        for (auto& [path, spread] : spreads) {
            spread.add(times.contains(path) ? TimeSpread{} : TimeSpread::absent(key.rank));
        }
    }
    for (const auto& [path, spread] : spreads) {
        snapshot.spreads.push_back({pool, path, extent, spread});
    }
}

} // namespace

model::Snapshot assemble_reduced(model::Header header, std::vector<Slice> slices,
                                 const Dictionary& dictionary, Reducing reducing) {
    const Reduction kind = reducing.plan.kind;
    model::Snapshot snapshot = join(std::move(header), std::move(slices));
    for (const Keys& cohort : cohorts_of(snapshot, reducing)) {
        if (kind == Reduction::Classes && !reducing.mingled.contains(cohort.front())) {
            add_classes(snapshot, cohort, reducing.plan.tolerance);
        } else {
            add_pool(snapshot, cohort, kind);
        }
    }
    std::ranges::sort(snapshot.members, {}, &model::PoolMember::key);

    std::map<ProcessKey, Keys> pools;
    for (const model::PoolMember& member : snapshot.members) {
        pools[member.pool()].push_back(member.key);
    }
    const model::Snapshot lives = join({}, std::move(reducing.lives));
    const auto has_life = [&lives](ProcessKey key) {
        return std::ranges::binary_search(lives.processes, key, {}, &model::Process::key);
    };
    for (const auto& [pool, members] : pools) {
        if (kind == Reduction::Nodes && !reducing.mingled.contains(pool)) {
            add_spreads(snapshot, pool, members, model::Extent::Period, snapshot.samples,
                        dictionary.paths);
        }
        if (std::all_of(members.begin(), members.end(), has_life)) {
            add_spreads(snapshot, pool, members, model::Extent::Life, lives.samples,
                        dictionary.paths);
        }
    }
    pool_rows(snapshot);
    stand_alone(snapshot, dictionary);
    return snapshot;
}

} // namespace stepprof::collector
