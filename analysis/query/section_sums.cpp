#include "analysis/query/section_sums.hpp"

#include "analysis/query/sampled_rows.hpp"

#include <algorithm>

namespace stepprof::analysis {
namespace {

Nanoseconds start_up_time(const ThreadSums& thread, const std::vector<bool>& in_start_up) {
    Nanoseconds time = 0;
    for (const SampleSums* samples : {&thread.own, &thread.callees}) {
        for (const model::Sample& sample : *samples) {
            time += in_start_up[static_cast<std::size_t>(sample.path)] ? sample.exclusive : 0;
        }
    }
    return time;
}

} // namespace

void SectionSums::add(const model::Value& value) {
    if (const auto [sum, added] = values.try_emplace(value.name, value); !added) {
        sum->second.add(value);
    }
}

void SectionSums::close_ranks(const Query& query, const std::vector<bool>& in_start_up,
                              RowAdder& adder) {
    for (auto thread = threads.begin(); thread != threads.end(); ++closed.ranks) {
        Nanoseconds elapsed = 0;
        Nanoseconds start_up = 0;
        for (const Rank rank = thread->first.owner.rank;
             thread != threads.end() && thread->first.owner.rank == rank; ++thread) {
            auto& [key, sums] = *thread;
            elapsed = std::max(elapsed, sums.elapsed - (query.compensate ? sums.timer_cost() : 0));
            start_up = std::max(start_up, start_up_time(sums, in_start_up));
            const model::Sample* outside = key.thread == 0 ? sums.own.outside() : nullptr;
            for (std::size_t i = 0; outside != nullptr && i < outside_counts.size(); ++i) {
                outside_counts[i] += std::max<std::int64_t>(0, outside->counts[i]);
            }
        }
        closed.elapsed = std::max(closed.elapsed, elapsed);
        closed.running = std::max(closed.running, elapsed - start_up);
    }
    closed.threads += std::ssize(threads);
    for (const auto& [key, process] : sampled) {
        closed.sampled += process.time();
    }
    if (query.sampled) {
        closed.deducted += deduct_sampled(sampled, threads);
    }
    adder.add(rows, threads);
    if (query.sampled) {
        adder.add(sampled_rows, sampled);
    }
    threads.clear();
    sampled.clear();
}

void SectionSums::align_counts(const Renumbering& ids) {
    for (Threads* open : {&threads, &sampled}) {
        for (auto& [key, thread] : *open) {
            for (SampleSums* samples : {&thread.own, &thread.callees}) {
                for (model::Sample& sample : *samples) {
                    ids.align(sample.counts);
                }
            }
        }
    }
    for (RowSums* sums : {&rows, &sampled_rows}) {
        for (auto& [path, row] : *sums) {
            ids.align(row.sums.own.counts);
            ids.align(row.sums.below.counts);
        }
    }
    ids.align(outside_counts, 0);
}

void SectionSums::add(SectionSums other, const Renumbering& ids, const Query& query) {
    if (!ids.keeps_columns()) {
        other.align_counts(ids);
    }
    for (const auto& [key, thread] : other.threads) {
        threads[key].add(thread, ids);
    }
    for (const auto& [key, process] : other.sampled) {
        sampled[key].add(process, ids);
    }
    closed = {closed.ranks + other.closed.ranks,
              closed.threads + other.closed.threads,
              std::max(closed.elapsed, other.closed.elapsed),
              std::max(closed.running, other.closed.running),
              closed.sampled + other.closed.sampled,
              closed.deducted + other.closed.deducted};
    add_rows(rows, std::move(other.rows), ids);
    add_rows(sampled_rows, std::move(other.sampled_rows), ids);
    for (std::size_t i = 0; i < other.outside_counts.size(); ++i) {
        outside_counts[i] += other.outside_counts[i];
    }
    for (const auto& [name, value] : other.values) {
        add(value);
    }
    resident = std::max(resident, other.resident);

    // A section that has made its own trends is of one rank, and has all of that.
    if (other.trends.steps() > 0) {
        trends = std::move(other.trends);
        trends.renumber(ids);
    }
    for (StepTimes& times : other.steps) {
        for (StepTimes::Spent& spent : times.spent) {
            spent.path = ids(spent.path);
        }
        query.by.rank ? trends.add(times) : trends.add_in_any_order(times);
    }
}

Section SectionSums::finish(const Group& group, Profile& profile) const {
    const Query& query = profile.query;
    Section section;
    section.group = group;
    section.ranks = closed.ranks;
    section.threads = closed.threads;
    section.elapsed = closed.elapsed;
    section.running = closed.running;
    section.sampled = closed.sampled;
    section.steps = trends.steps();
    section.outside_counts = outside_counts;
    if (resident != model::kNotMeasured) {
        section.resident = resident;
    }
    for (const auto& [name, value] : values) {
        section.values.push_back(value);
    }

    const bool outside_is_idle = section.threads > section.ranks;
    section.work = outside_is_idle ? 0 : closed.deducted;
    section.rows = make_rows(rows, section.ranks, query.trends ? &trends : nullptr, profile);
    for (Row& row : section.rows) {
        row.idle = row.path == model::kEmptyPath && outside_is_idle;
        section.work += row.idle || !profile.counts_once(row) ? 0 : row.exclusive;
    }
    if (query.sampled) {
        merge_sampled(sampled_rows, section, profile);
    }
    std::stable_partition(section.rows.begin(), section.rows.end(),
                          [](const Row& row) { return !row.idle; });
    section.work = std::max(section.work, section.elapsed);
    return section;
}

} // namespace stepprof::analysis
