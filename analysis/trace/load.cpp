#include "analysis/trace/load.hpp"

#include "utils/base/units.hpp"

#include <cmath>
#include <span>
#include <utility>

namespace stepprof::trace {
namespace {

/// Shares are whole numbers, so that adding and taking them away leaves nothing over. Any number of
/// threads up to 16 divides this, and for more the error is under a part in a million.
constexpr std::int64_t kWholeRank = std::int64_t{720'720} << 16U;

} // namespace

LoadBuilder::LoadBuilder(const Trace& trace, const Summary& span, const std::vector<double>& busy,
                         const TimelineLimits& limits)
    : trace_{&trace}, busy_in_(trace.threads().size()), since_{span.begin} {
    for (const Thread& thread : trace.threads()) {
        rank_positions_.try_emplace(thread.key.owner.rank, rank_positions_.size());
    }
    const std::size_t ranks = rank_positions_.size();
    ranks_.resize(ranks, {.threads_in = {}, .since = span.begin});
    choose_routines(busy,
                    std::max<std::size_t>(std::min(limits.routines, limits.cells / ranks), 1));

    load_.slots = Slots::over(
        span.begin, span.end,
        std::min(limits.slots, limits.points / std::max<std::size_t>(load_.routines.size(), 1)));
    load_.grid_slots =
        Slots::over(span.begin, span.end, std::min(limits.slots, limits.cells / ranks));
    load_.busy.assign(load_.routines.size(), std::vector<double>(load_.slots.count()));
    ncpu_.assign(load_.routines.size(), std::vector<double>(ranks + 1));
    for (const auto& [rank, position] : rank_positions_) {
        load_.grid.push_back({rank, std::vector<double>(load_.grid_slots.count()),
                              std::vector<std::int64_t>(load_.grid_slots.count())});
    }
}

void LoadBuilder::choose_routines(const std::vector<double>& busy, std::size_t most) {
    const std::vector<model::Path>& paths = trace_->paths();
    std::map<std::string_view, double> by_name;
    for (std::size_t path = 0; path < paths.size(); ++path) {
        if (busy[path] > 0) {
            by_name[paths[path].name] += busy[path];
        }
    }
    std::vector<std::pair<std::string_view, double>> busiest{by_name.begin(), by_name.end()};
    std::stable_sort(busiest.begin(), busiest.end(), [](const auto& left, const auto& right) {
        return left.second > right.second;
    });
    const std::size_t named = busiest.size() > most ? most - 1 : busiest.size();
    std::map<std::string_view, std::size_t> positions;
    for (const auto& [name, time] : std::span{busiest}.first(named)) {
        positions.emplace(name, positions.size());
        load_.routines.emplace_back(name);
    }
    if (named < busiest.size()) {
        load_.routines.emplace_back();
    }
    // A path that has no busy time may get a position past the end; no time passes in it.
    for (const model::Path& path : paths) {
        const auto position = positions.find(path.name);
        routine_of_.push_back(position == positions.end() ? named : position->second);
    }
}

void LoadBuilder::add(const Event& event, const Links& links, Activity activity) {
    const std::size_t own = rank_positions_.at(trace_->rank_of(event.thread));
    if (links.message != kUnmatched) {
        const bool sends = event.kind == Event::Kind::Send;
        const std::size_t receiver = sends ? rank_positions_.at(event.transfer.peer) : own;
        pass_time(receiver, event.time);
        ranks_[receiver].pending += sends ? 1 : -1;
    }

    std::optional<std::size_t> after;
    if (activity.state == State::Busy) {
        after = item(routine_of_, activity.path);
    }
    const std::optional<std::size_t> before = std::exchange(item(busy_in_, event.thread), after);
    if (before == after) {
        return;
    }
    pass_time(event.time);
    pass_time(own, event.time);
    RankState& rank = ranks_[own];
    weigh(rank, -1);
    if (before && --rank.threads_in[*before] == 0) {
        rank.threads_in.erase(*before);
    }
    if (after) {
        ++rank.threads_in[*after];
    }
    rank.busy_threads += (after ? 1 : 0) - (before ? 1 : 0);
    weigh(rank, 1);
}

void LoadBuilder::weigh(const RankState& rank, std::int64_t sign) {
    busy_ranks_ += rank.busy_threads > 0 ? sign : 0;
    for (const auto& [routine, threads] : rank.threads_in) {
        std::int64_t& weight = weights_[routine];
        weight += sign * (kWholeRank * threads / rank.busy_threads);
        if (weight == 0) {
            weights_.erase(routine);
        }
    }
}

void LoadBuilder::pass_time(Nanoseconds until) {
    if (until == since_) {
        return;
    }
    for (const auto& [routine, weight] : weights_) {
        const double ranks = ratio(weight, kWholeRank);
        item(ncpu_[routine], busy_ranks_) += ranks * static_cast<double>(until - since_);
        std::vector<double>& series = load_.busy[routine];
        load_.slots.spread(since_, until, [&](std::size_t slot, Nanoseconds overlap) {
            series[slot] += ranks * ratio(overlap, load_.slots.length_of(slot));
        });
    }
    since_ = until;
}

void LoadBuilder::pass_time(std::size_t rank, Nanoseconds until) {
    RankState& state = ranks_[rank];
    Timeline::RankSeries& series = load_.grid[rank];
    load_.grid_slots.spread(state.since, until, [&](std::size_t slot, Nanoseconds overlap) {
        if (state.busy_threads > 0) {
            series.utilisation[slot] += ratio(overlap, load_.grid_slots.length_of(slot));
        }
        series.pending[slot] = std::max(series.pending[slot], state.pending);
    });
    state.since = until;
}

// Every thread ends with a Pause, so no time is left to pass.
Timeline::Load LoadBuilder::finish() && {
    for (const std::vector<double>& by_k : ncpu_) {
        std::vector<Nanoseconds>& times = load_.ncpu.emplace_back(by_k.size());
        for (std::size_t k = 1; k < by_k.size(); ++k) {
            times[k] = std::llround(by_k[k] / static_cast<double>(k));
        }
    }
    return std::move(load_);
}

} // namespace stepprof::trace
