#include "dump/collector/batcher.hpp"

#include <algorithm>

namespace stepprof::collector {

void Batcher::add(Slice slice, Nanoseconds now) {
    if (auto previous = bytes_ > most_bytes_ ? take_previous(slice.process) : std::nullopt) {
        previous->extend(std::move(slice));
        slice = std::move(*previous);
    }
    const std::int64_t index = slice.process.index;
    Waiting& batch =
        waiting_.try_emplace(index, Waiting{now, now + kLongestWait, 0, {}}).first->second;
    by_age_.emplace(batch.since, index);
    batch.deadline = std::min(now + kGrace, batch.limit);
    bytes_ += slice.rough_size();
    batch.slices.push_back(std::move(slice));
}

std::optional<Slice> Batcher::take_previous(const model::Process& process) {
    const auto batch = waiting_.find(process.first_index - 1);
    if (batch == waiting_.end()) {
        return std::nullopt;
    }
    std::vector<Slice>& slices = batch->second.slices;
    const auto own = std::find_if(slices.begin(), slices.end(), [&](const Slice& other) {
        return other.process.key == process.key;
    });
    if (own == slices.end()) {
        return std::nullopt;
    }
    Slice previous = std::move(*own);
    bytes_ -= previous.rough_size();
    slices.erase(own);
    if (slices.empty()) {
        by_age_.erase({batch->second.since, batch->first});
        waiting_.erase(batch);
    }
    return previous;
}

void Batcher::hurry(std::int64_t index, Nanoseconds deadline) {
    // Only the lowest few ever wait for ranks, and a flush repeats this call as they go.
    constexpr int most = 1000;
    auto batch = waiting_.begin();
    for (int i = 0; i < most && batch != waiting_.end() && batch->first <= index; ++i, ++batch) {
        batch->second.limit = std::min(batch->second.limit, deadline);
        batch->second.deadline = std::min(batch->second.deadline, deadline);
    }
}

std::vector<Batch> Batcher::take_ready(Nanoseconds now, const Awaited& awaited) {
    std::int64_t last_index = -1;
    for (auto age = by_age_.begin(); age != by_age_.end() && now - age->first >= kLongestLag;
         ++age) {
        last_index = std::max(last_index, age->second);
    }
    if (const auto lowest = waiting_.begin();
        last_index < 0 && lowest != waiting_.end() &&
        (now >= lowest->second.deadline || !awaited(lowest->first))) {
        last_index = lowest->first;
    }
    return take_merged(last_index);
}

/// A process's slices have to reach the disk in order, so all that come before go as well.
std::vector<Batch> Batcher::take_merged(std::int64_t last_index) {
    std::map<model::ProcessKey, std::optional<Slice>> sums;
    while (!waiting_.empty() && waiting_.begin()->first <= last_index) {
        auto lowest = waiting_.extract(waiting_.begin());
        by_age_.erase({lowest.mapped().since, lowest.key()});
        for (Slice& slice : lowest.mapped().slices) {
            bytes_ -= slice.rough_size();
            std::optional<Slice>& sum = sums[slice.process.key];
            accumulate(sum, std::move(slice));
        }
    }
    std::map<std::int64_t, std::vector<Slice>> by_index;
    for (auto& [key, sum] : sums) {
        by_index[sum.value().process.index].push_back(std::move(sum.value()));
    }
    std::vector<Batch> batches;
    for (auto& [index, slices] : by_index) {
        batches.push_back({index, index > highest_taken_ ? 0 : ++late_parts_, std::move(slices)});
        highest_taken_ = std::max(highest_taken_, index);
    }
    return batches;
}

std::optional<Nanoseconds> Batcher::deadline() const {
    if (waiting_.empty()) {
        return std::nullopt;
    }
    return waiting_.begin()->second.deadline;
}

} // namespace stepprof::collector
