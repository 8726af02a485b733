#include "dump/collector/batcher.hpp"

#include <algorithm>

namespace stepprof::collector {

void Batcher::add(Slice slice, Nanoseconds now, bool merge) {
    const auto previous = merge ? waiting_.find(slice.process.first_index - 1) : waiting_.end();
    if (previous != waiting_.end()) {
        std::vector<Slice>& slices = previous->second.slices;
        const auto own = std::find_if(slices.begin(), slices.end(), [&](const Slice& other) {
            return other.process.key == slice.process.key;
        });
        if (own != slices.end()) {
            own->extend(std::move(slice));
            slice = std::move(*own);
            slices.erase(own);
        }
        if (slices.empty()) {
            waiting_.erase(previous);
        }
    }
    const std::int64_t index = slice.process.index;
    Waiting& batch = waiting_.try_emplace(index, Waiting{now + kLongestWait, 0, {}}).first->second;
    batch.deadline = std::min(now + kGrace, batch.limit);
    batch.slices.push_back(std::move(slice));
}

void Batcher::hurry(std::int64_t index, Nanoseconds deadline) {
    for (auto batch = waiting_.begin(); batch != waiting_.end() && batch->first <= index; ++batch) {
        batch->second.limit = std::min(batch->second.limit, deadline);
        batch->second.deadline = std::min(batch->second.deadline, deadline);
    }
}

std::optional<Batch> Batcher::take_ready(Nanoseconds now, const Awaited& awaited) {
    const auto lowest = waiting_.begin();
    if (lowest == waiting_.end() || (now < lowest->second.deadline && awaited(lowest->first))) {
        return std::nullopt;
    }
    Batch batch{lowest->first, lowest->first > highest_taken_ ? 0 : ++late_parts_,
                std::move(lowest->second.slices)};
    highest_taken_ = std::max(highest_taken_, batch.index);
    waiting_.erase(lowest);
    return batch;
}

std::optional<Nanoseconds> Batcher::deadline() const {
    if (waiting_.empty()) {
        return std::nullopt;
    }
    return waiting_.begin()->second.deadline;
}

} // namespace stepprof::collector
