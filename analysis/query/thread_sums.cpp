#include "analysis/query/thread_sums.hpp"

#include <algorithm>

namespace stepprof::analysis {

bool Renumbering::keeps_columns() const {
    return columns.size() == counters && std::is_sorted(columns.begin(), columns.end()) &&
           std::adjacent_find(columns.begin(), columns.end()) == columns.end();
}

void Renumbering::align(std::vector<std::int64_t>& counts, std::int64_t absent) const {
    std::vector<std::int64_t> aligned(counters, absent);
    for (std::size_t i = 0; i < counts.size(); ++i) {
        aligned[columns[i]] = counts[i];
    }
    counts = std::move(aligned);
}

void SampleSums::add(model::PathId path, const model::Sample& sample) {
    const bool is_last = in_order_ == 0 || sums_[in_order_ - 1].path < path;
    if (!is_last && (likeliest_ >= in_order_ || sums_[likeliest_].path != path)) {
        likeliest_ = static_cast<std::size_t>(
            std::partition_point(sums_.data(), sums_.data() + in_order_,
                                 [path](const model::Sample& sum) { return sum.path < path; }) -
            sums_.data());
    }
    if (!is_last && sums_[likeliest_].path == path) {
        sums_[likeliest_++].add(sample);
        return;
    }
    in_order_ += is_last && in_order_ == sums_.size() ? 1U : 0U;
    sums_.emplace_back(sample).path = path;
}

void SampleSums::settle() {
    likeliest_ = 0;
    if (in_order_ == sums_.size()) {
        return;
    }
    std::sort(sums_.begin(), sums_.end(),
              [](const auto& left, const auto& right) { return left.path < right.path; });
    auto last = sums_.begin();
    for (auto next = last + 1; next != sums_.end(); ++next) {
        if (next->path == last->path) {
            last->add(*next);
        } else if (++last != next) {
            *last = std::move(*next);
        }
    }
    sums_.erase(last + 1, sums_.end());
    in_order_ = sums_.size();
}

void ThreadSums::add(const model::Estimate& estimate, const Renumbering& ids) {
    model::Estimate& sum = estimates[{ids(estimate.path), ids(estimate.payer)}];
    sum.path = ids(estimate.path);
    sum.payer = ids(estimate.payer);
    sum.calls += estimate.calls;
    sum.probes += estimate.probes;
    sum.variance += estimate.variance;
}

void ThreadSums::add(const ThreadSums& later, const Renumbering& ids) {
    elapsed += later.elapsed;
    for (SampleSums ThreadSums::*samples : {&ThreadSums::own, &ThreadSums::callees}) {
        for (const model::Sample& sample : later.*samples) {
            (this->*samples).add(ids(sample.path), sample);
        }
        (this->*samples).settle();
    }
    for (const auto& [paths, estimate] : later.estimates) {
        add(estimate, ids);
    }
    timer_cost_inner = later.timer_cost_inner;
    timer_cost_outer = later.timer_cost_outer;
    thinned_cost = later.thinned_cost;
}

Nanoseconds ThreadSums::time() const {
    Nanoseconds sum = 0;
    for (const model::Sample& sample : own) {
        sum += sample.exclusive;
    }
    return sum;
}

Nanoseconds ThreadSums::timer_cost() const {
    std::int64_t calls = 0;
    for (const model::Sample& sample : own) {
        calls += sample.calls;
    }
    std::int64_t untimed = 0;
    for (const auto& [paths, estimate] : estimates) {
        untimed += untimed_calls(estimate);
    }
    return part_of(time(),
                   cost_of(calls - untimed, timer_cost_outer) + cost_of(untimed, thinned_cost));
}

} // namespace stepprof::analysis
