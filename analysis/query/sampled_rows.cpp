#include "analysis/query/sampled_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace stepprof::analysis {
namespace {

Nanoseconds time_of(const ThreadSums& process) {
    Nanoseconds time = 0;
    for (const auto& [path, sample] : process.own) {
        time += sample.exclusive;
    }
    return time;
}

} // namespace

void SampledRows::add(const model::Hits& hits) {
    model::Sample& sample = processes_[{hits.owner, 0}].own[hits.path];
    sample.calls += hits.count;
    sample.exclusive += hits.time;
}

Nanoseconds SampledRows::total() const {
    Nanoseconds time = 0;
    for (const auto& [key, process] : processes_) {
        time += time_of(process);
    }
    return time;
}

Nanoseconds SampledRows::deduct_from(std::map<model::ThreadKey, ThreadSums>& threads) const {
    Nanoseconds deducted = 0;
    for (const auto& [key, process] : processes_) {
        Nanoseconds left = time_of(process);
        for (auto thread = threads.lower_bound(key);
             thread != threads.end() && thread->first.owner == key.owner; ++thread) {
            if (const auto outside = thread->second.own.find(model::kEmptyPath);
                outside != thread->second.own.end()) {
                const Nanoseconds part = std::min(left, outside->second.exclusive);
                outside->second.exclusive -= part;
                left -= part;
                deducted += part;
            }
        }
    }
    return deducted;
}

void SampledRows::merge_into(Section& section, Profile& profile) const {
    std::set<model::PathId> measured;
    for (const Row& row : section.rows) {
        measured.insert(row.path);
    }
    auto processes = processes_;
    for (auto& [key, process] : processes) {
        for (auto& [path, sample] : process.own) {
            sample.counts.resize(profile.counters.size(), model::kNotMeasured);
        }
    }
    const auto count = std::ssize(section.rows);
    for (Row& row : make_rows(processes, section.ranks, nullptr, profile)) {
        if (!measured.contains(row.path)) {
            // The number of hits has a Poisson distribution.
            const auto time = static_cast<double>(row.exclusive);
            row.exclusive_error =
                Doubt{time * time / std::fmax(1, static_cast<double>(row.calls))}.error();
            row.basis = Row::Basis::Sampled;
            row.hits = std::exchange(row.calls, 0);
            section.rows.push_back(std::move(row));
        }
    }
    std::inplace_merge(
        section.rows.begin(), section.rows.begin() + count, section.rows.end(),
        [](const Row& left, const Row& right) { return left.exclusive > right.exclusive; });
}

} // namespace stepprof::analysis
