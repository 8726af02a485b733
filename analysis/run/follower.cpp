#include "analysis/run/follower.hpp"

#include <algorithm>
#include <limits>

namespace stepprof::analysis {

const model::Process* Period::label() const {
    for (const model::Snapshot& snapshot : snapshots) {
        for (const model::Process& process : snapshot.processes) {
            if (process.ending == model::Ending::Dump) {
                return &process;
            }
        }
    }
    return nullptr;
}

std::int64_t Period::first_index() const {
    std::int64_t first = index;
    for (const model::Snapshot& snapshot : snapshots) {
        for (const model::Process& process : snapshot.processes) {
            first = std::min(first, process.key.process == 0 ? process.first_index : index);
        }
    }
    return first;
}

bool Follower::Coverage::covers(std::int64_t first, std::int64_t last) const {
    for (const auto& [from, to] : spans) {
        if (from > first) {
            break;
        }
        if (to >= last) {
            return true;
        }
        first = std::max(first, to + 1);
    }
    return false;
}

bool Follower::add(const std::filesystem::path& file, model::Snapshot snapshot, Nanoseconds now) {
    ranks_ = std::max(ranks_, snapshot.header.ranks);
    for (const model::Process& process : snapshot.processes) {
        if (process.key.process == 0) {
            coverage_[process.key.rank].spans[process.first_index] =
                process.has_ended() ? std::numeric_limits<std::int64_t>::max() : process.index;
        }
    }
    const std::int64_t index = snapshot.header.index;
    if (index < next_index_) {
        return false;
    }
    Period& period = waiting_.try_emplace(index, Waiting{{}, now}).first->second.period;
    period.series = snapshot.header.series;
    period.index = index;
    period.files.push_back(file);
    period.snapshots.push_back(std::move(snapshot));
    return true;
}

std::vector<Rank> Follower::ranks_without(std::int64_t first, std::int64_t last) const {
    std::vector<Rank> ranks;
    for (Rank rank = 0; rank < ranks_; ++rank) {
        const auto known = coverage_.find(rank);
        if (known == coverage_.end() || !known->second.covers(first, last)) {
            ranks.push_back(rank);
        }
    }
    return ranks;
}

std::optional<Follower::Wait> Follower::wait() const {
    if (waiting_.empty()) {
        return std::nullopt;
    }
    const auto& [index, waiting] = *waiting_.begin();
    return Wait{index, waiting.since, ranks_without(next_index_, index)};
}

std::optional<Period> Follower::next(Nanoseconds now, bool run_is_over) {
    if (waiting_.empty()) {
        return std::nullopt;
    }
    const auto lowest = waiting_.begin();
    const std::int64_t index = lowest->first;
    const bool out_of_time = run_is_over || now - lowest->second.since >= timeout_;
    if (!out_of_time && !ranks_without(next_index_, index).empty()) {
        return std::nullopt;
    }
    Period period = std::move(lowest->second.period);
    period.missing_ranks = ranks_without(index, index);
    if (index > next_index_ && std::ssize(ranks_without(next_index_, index - 1)) == ranks_) {
        period.absent_since = next_index_;
    }
    waiting_.erase(lowest);
    next_index_ = index + 1;
    for (auto& [rank, coverage] : coverage_) {
        std::erase_if(coverage.spans, [index](const auto& span) { return span.second <= index; });
    }
    return period;
}

} // namespace stepprof::analysis
