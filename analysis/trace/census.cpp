#include "analysis/trace/census.hpp"

namespace stepprof::trace {

TransferKey key_of(Rank rank, const Event& event) {
    const model::Transfer& transfer = event.transfer;
    if (event.kind == Event::Kind::Collective) {
        return {.communicator = transfer.communicator, .number = transfer.number};
    }
    const bool sends = event.kind == Event::Kind::Send;
    return {transfer.communicator, sends ? rank : transfer.peer, sends ? transfer.peer : rank,
            transfer.tag, transfer.number};
}

void RunCounts::add(TransferKey key, std::int64_t count) {
    for (const std::int64_t change : {count, -count}) {
        const auto step = steps_.try_emplace(key, 0).first;
        step->second += change;
        if (step->second == 0) {
            steps_.erase(step);
        }
        ++key.number;
    }
}

void RunCounts::settle() {
    // The changes of keys that differ only in number add up to 0, so one sum serves them all.
    std::int64_t count = 0;
    for (auto& [key, step] : steps_) {
        count += step;
        step = count;
    }
}

std::int64_t RunCounts::at(const TransferKey& key) const {
    const auto next = steps_.upper_bound(key);
    return next == steps_.begin() ? 0 : std::prev(next)->second;
}

void Census::add(Rank rank, const Event& event) {
    if (!event.has_transfer() || event.transfer.number == model::kNotMeasured) {
        return;
    }
    const TransferKey key = key_of(rank, event);
    if (event.kind == Event::Kind::Collective) {
        parts_.add(key, 1);
        if (event.transfer.peer == rank) {
            roots_.add(key, 1);
        }
    } else if (may_have_other_end(event)) {
        surplus_.add(key, event.kind == Event::Kind::Send ? 1 : -1);
    }
}

void Census::settle() {
    surplus_.settle();
    parts_.settle();
    roots_.settle();
}

bool Census::has_other_end(Rank rank, const Event& event) const {
    return may_have_other_end(event) && surplus_.at(key_of(rank, event)) == 0;
}

/// What fails here is never stored, which matters where each message has a tag of its own.
bool Census::may_have_other_end(const Event& event) const {
    constexpr Nanoseconds most_skew = 10 * kSecond;
    const auto peer = traced_.find(event.transfer.peer);
    if (peer == traced_.end() || event.transfer.number == model::kNotMeasured) {
        return false;
    }
    return event.kind == Event::Kind::Send ? event.time <= peer->second.last + most_skew
                                           : event.time >= peer->second.first - most_skew;
}

} // namespace stepprof::trace
