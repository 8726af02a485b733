#include "analysis/query/sampled_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace stepprof::analysis {

Nanoseconds deduct_sampled(const Threads& processes, Threads& threads) {
    Nanoseconds deducted = 0;
    for (const auto& [key, process] : processes) {
        Nanoseconds left = process.time();
        for (auto thread = threads.lower_bound(key);
             thread != threads.end() && thread->first.owner == key.owner; ++thread) {
            if (model::Sample* outside = thread->second.own.outside()) {
                const Nanoseconds part = std::min(left, outside->exclusive);
                outside->exclusive -= part;
                left -= part;
                deducted += part;
            }
        }
    }
    return deducted;
}

void merge_sampled(const RowSums& sampled, Section& section, Profile& profile) {
    std::set<model::PathId> measured;
    for (const Row& row : section.rows) {
        measured.insert(row.path);
    }
    const auto count = std::ssize(section.rows);
    for (Row& row : make_rows(sampled, section.ranks, nullptr, profile)) {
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
