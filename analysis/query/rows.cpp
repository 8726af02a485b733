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

/// The thread of each rank that was longest in regions.
std::set<model::ThreadKey> lead_threads(const Threads& threads) {
    std::map<Rank, std::pair<Nanoseconds, model::ThreadKey>> busiest;
    for (const auto& [key, thread] : threads) {
        Nanoseconds time = 0;
        for (const model::Sample& sample : thread.own) {
            time += sample.path != kEmptyPath ? sample.exclusive : 0;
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

void fill_trends(std::map<PathId, Row>& rows, model::PathTable& paths, bool flat,
                 const Trends& trends) {
    for (auto& [path, row] : rows) {
        row.trend.resize(trends.bins());
    }
    auto by_path = trends.means();
    // Children come first, and a parent that this adds lies ahead.
    while (!by_path.empty()) {
        const auto last = by_path.extract(std::prev(by_path.end()));
        const PathId path = last.key();
        const std::vector<double>& trend = last.mapped();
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

void Spread::add(const model::ThreadKey& thread, bool leads, const PathSums& sums) {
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

void Spread::close_rank() {
    if (rank_) {
        const Nanoseconds time = std::exchange(rank_time_, 0);
        add_ranks({.ranks = 1, .min = time, .max = time, .slowest = *rank_}, time);
        rank_.reset();
    }
}

/// Of ranks that are equally slow, the lowest is named.
void Spread::add_ranks(const RankSpread& ranks, Nanoseconds time) {
    const bool first = over_ranks_.ranks == 0;
    over_ranks_.ranks += ranks.ranks;
    ranks_time_ += time;
    over_ranks_.min = first ? ranks.min : std::min(over_ranks_.min, ranks.min);
    if (first || ranks.max > over_ranks_.max ||
        (ranks.max == over_ranks_.max && ranks.slowest < over_ranks_.slowest)) {
        over_ranks_.max = ranks.max;
        over_ranks_.slowest = ranks.slowest;
    }
}

void Spread::add(const Spread& other) {
    lead_inclusive_ += other.lead_inclusive_;
    lead_exclusive_ += other.lead_exclusive_;
    entered_ += other.entered_;
    entered_time_ += other.entered_time_;
    add_ranks(other.over_ranks_, other.ranks_time_);
}

void Spread::describe(Row& row, std::int64_t ranks) const {
    row.over_ranks = over_ranks_;
    row.over_ranks.mean = ranks_time_ / ranks;
    row.over_ranks.min = over_ranks_.ranks < ranks ? 0 : over_ranks_.min;
    row.threads = entered_;
    row.mean_inclusive = entered_ > 0 ? entered_time_ / entered_ : over_ranks_.max;
    row.lead_inclusive = lead_inclusive_;
    row.lead_exclusive = lead_exclusive_;
}

void RowAdder::add(RowSums& rows, const Threads& threads) {
    const Query& query = profile_.query;
    const std::set<model::ThreadKey> leads = lead_threads(threads);
    std::vector<PathId> touched;
    for (const auto& [key, thread] : threads) {
        tree_.assign(thread, profile_.paths, query.compensate);
        if (query.flat) {
            flat_.assign_flat(tree_, profile_.paths, query.callers);
        }
        const ThreadTree& tree = query.flat ? flat_ : tree_;
        const bool is_lead = leads.contains(key);
        row_of_.resize(profile_.paths.all().size());
        for (const PathId path : tree.paths()) {
            RowSum*& row = row_of_[static_cast<std::size_t>(path)];
            if (row == nullptr) {
                row = &rows[path];
                row->sums.own.counts.resize(profile_.counters.size());
                row->sums.below.counts.resize(profile_.counters.size());
                touched.push_back(path);
            }
            row->sums.add(tree[path]);
            row->spread.add(key, is_lead, tree[path]);
        }
    }
    for (const PathId path : touched) {
        std::exchange(row_of_[static_cast<std::size_t>(path)], nullptr)->spread.close_rank();
    }
}

void add_rows(RowSums& rows, RowSums other, const Renumbering& ids) {
    while (!other.empty()) {
        auto row = other.extract(other.begin());
        row.key() = ids(row.key());
        if (const auto result = rows.insert(std::move(row)); !result.inserted) {
            result.position->second.sums.add(result.node.mapped().sums);
            result.position->second.spread.add(result.node.mapped().spread);
        }
    }
}

std::vector<Row> make_rows(const RowSums& sums, std::int64_t ranks, const Trends* trends,
                           Profile& profile) {
    const Query& query = profile.query;
    std::map<PathId, Row> by_path;
    for (const auto& [path, row] : sums) {
        row.spread.describe(by_path[path] = row_of(path, row.sums), ranks);
    }
    if (trends != nullptr) {
        fill_trends(by_path, profile.paths, query.flat, *trends);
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
