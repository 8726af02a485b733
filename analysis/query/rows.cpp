#include "analysis/query/rows.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

namespace stepprof::analysis {
namespace {

using model::kEmptyPath;
using model::kNotMeasured;
using model::PathId;

/// How a path's inclusive time is spread. It takes the threads in the order of their ranks.
class Spread {
public:
    void add(const model::ThreadKey& thread, bool leads, const PathSums& sums) {
        const Nanoseconds time = sums.below.exclusive;
        if (leads) {
            lead_inclusive_ += time;
            lead_exclusive_ += sums.own.exclusive;
        }
        // A worker has the path that its team was opened under, but no figures of its own there.
        if (thread.thread == 0 || sums.own.calls > 0 || sums.own.exclusive > 0) {
            ++entered_;
            entered_time_ += time;
        }
        if (rank_ != thread.owner.rank) {
            close_rank();
            rank_ = thread.owner.rank;
        }
        rank_time_ = std::max(rank_time_, time);
    }

    /// After the last thread. `ranks` includes those that never were on the path.
    void describe(Row& row, std::int64_t ranks) {
        close_rank();
        row.over_ranks = over_ranks_;
        row.over_ranks.mean = ranks_time_ / ranks;
        row.over_ranks.min = over_ranks_.ranks < ranks ? 0 : over_ranks_.min;
        row.threads = entered_;
        row.mean_inclusive = entered_ > 0 ? entered_time_ / entered_ : over_ranks_.max;
        row.lead_inclusive = lead_inclusive_;
        row.lead_exclusive = lead_exclusive_;
    }

private:
    void close_rank() {
        if (!rank_) {
            return;
        }
        const Nanoseconds time = std::exchange(rank_time_, 0);
        const bool first = over_ranks_.ranks++ == 0;
        ranks_time_ += time;
        over_ranks_.min = first ? time : std::min(over_ranks_.min, time);
        if (first || time > over_ranks_.max) {
            over_ranks_.max = time;
            over_ranks_.slowest = *rank_;
        }
    }

    Nanoseconds lead_inclusive_ = 0;
    Nanoseconds lead_exclusive_ = 0;
    std::int64_t entered_ = 0;
    Nanoseconds entered_time_ = 0;
    std::optional<Rank> rank_;
    Nanoseconds rank_time_ = 0;
    Nanoseconds ranks_time_ = 0;
    RankSpread over_ranks_;
};

/// The thread of each rank that was longest in regions.
std::set<model::ThreadKey> lead_threads(const std::map<model::ThreadKey, ThreadSums>& threads) {
    std::map<Rank, std::pair<Nanoseconds, model::ThreadKey>> busiest;
    for (const auto& [key, thread] : threads) {
        Nanoseconds time = 0;
        for (const auto& [path, sample] : thread.own) {
            time += path != kEmptyPath ? sample.exclusive : 0;
        }
        auto& lead = busiest.try_emplace(key.owner.rank, time, key).first->second;
        lead = time > lead.first ? std::pair{time, key} : lead;
    }
    std::set<model::ThreadKey> leads;
    for (const auto& [rank, lead] : busiest) {
        leads.insert(lead.second);
    }
    return leads;
}

Row row_of(PathId path, const PathSums& sums) {
    Row row;
    row.path = path;
    row.calls = sums.own.calls;
    row.inclusive = sums.below.exclusive;
    row.exclusive = sums.own.exclusive;
    row.timer_cost = sums.timer_cost;
    row.cost_of_calls = sums.cost_of_calls;
    row.inclusive_error = sums.doubt_below.error();
    row.exclusive_error = sums.own_doubt.error();
    if (sums.untimed > 0) {
        // Its extremes and its counts would be those of the calls that were timed in full.
        row.basis = Row::Basis::Thinned;
        row.counters.resize(sums.own.counts.size());
        return row;
    }
    if (sums.own.longest != kNotMeasured) {
        row.shortest = sums.own.shortest;
        row.longest = sums.own.longest;
    }
    for (std::size_t i = 0; i < sums.own.counts.size(); ++i) {
        const CounterFigures figures{sums.below.counts[i], sums.own.counts[i]};
        const bool measured =
            figures.inclusive != kNotMeasured && figures.exclusive != kNotMeasured;
        row.counters.push_back(measured ? std::optional{figures} : std::nullopt);
    }
    return row;
}

void add_trend(std::vector<double>& sum, const std::vector<double>& part) {
    sum.resize(part.size());
    std::transform(sum.begin(), sum.end(), part.begin(), sum.begin(), std::plus{});
}

void fill_trends(std::map<PathId, Row>& rows, const std::map<model::ThreadKey, ThreadSums>& threads,
                 model::PathTable& paths, bool flat, const Trends& trends) {
    std::map<PathId, std::vector<double>, std::greater<>> by_path;
    for (const auto& [key, thread] : threads) {
        for (const auto& [path, sample] : thread.own) {
            by_path.try_emplace(path);
        }
    }
    for (auto& [path, trend] : by_path) {
        add_trend(trend, trends.means(path));
        add_trend(rows.at(flat ? region_of(path, paths) : path).trend, trend);
        if (!flat && paths[path].parent > kEmptyPath) {
            add_trend(by_path[paths[path].parent], trend);
        }
    }
}

/// A profile with no times goes by its first counter. Ties go by name, so that the order does not
/// depend on which thread came first.
void sort_by_cost(std::vector<Row>& rows, const Profile& profile) {
    const auto cost = [&profile](const Row& row) {
        const bool flat = profile.query.flat;
        if (profile.measured.times || row.counters.empty()) {
            return flat ? row.exclusive : row.over_ranks.max;
        }
        const CounterFigures count = row.counters.front().value_or(CounterFigures{});
        return flat ? count.exclusive : count.inclusive;
    };
    std::sort(rows.begin(), rows.end(), [&](const Row& left, const Row& right) {
        return cost(left) != cost(right)
                   ? cost(left) > cost(right)
                   : profile.paths[left.path].name < profile.paths[right.path].name;
    });
}

/// Siblings keep their order.
std::vector<Row> in_tree_order(std::vector<Row> rows, const model::PathTable& paths) {
    std::map<PathId, std::vector<Row*>> children;
    std::reverse(rows.begin(), rows.end()); // The stack below turns them round again.
    for (Row& row : rows) {
        children[paths[row.path].parent].push_back(&row);
    }
    // The empty path, which has no parent, lies at the bottom of the stack.
    std::vector<Row*> stack = children[-1];
    stack.insert(stack.end(), children[kEmptyPath].begin(), children[kEmptyPath].end());
    std::vector<Row> ordered;
    while (!stack.empty()) {
        ordered.push_back(std::move(*stack.back()));
        stack.pop_back();
        if (const PathId path = ordered.back().path; path != kEmptyPath) {
            stack.insert(stack.end(), children[path].begin(), children[path].end());
        }
    }
    return ordered;
}

} // namespace

std::vector<Row> make_rows(const std::map<model::ThreadKey, ThreadSums>& threads,
                           std::int64_t ranks, const Trends* trends, Profile& profile) {
    const Query& query = profile.query;
    const std::set<model::ThreadKey> leads = lead_threads(threads);
    ThreadTree total{profile.counters.size()};
    std::map<PathId, Spread> spreads;
    for (const auto& [key, thread] : threads) {
        ThreadTree tree{thread, profile.paths, profile.counters.size(), query.compensate};
        if (query.flat) {
            tree = tree.flattened(profile.paths, query.callers);
        }
        const bool is_lead = leads.contains(key);
        for (const auto& [path, sums] : tree) {
            total.at_path(path).add(sums);
            spreads[path].add(key, is_lead, sums);
        }
    }

    std::map<PathId, Row> by_path;
    for (const auto& [path, sums] : total) {
        spreads[path].describe(by_path[path] = row_of(path, sums), ranks);
    }
    if (trends != nullptr) {
        fill_trends(by_path, threads, profile.paths, query.flat, *trends);
    }
    std::vector<Row> rows;
    rows.reserve(by_path.size());
    for (auto& [path, row] : by_path) {
        rows.push_back(std::move(row));
    }
    sort_by_cost(rows, profile);
    if (query.flat && !query.callers) {
        return rows;
    }
    return in_tree_order(std::move(rows), profile.paths);
}

} // namespace stepprof::analysis
