#include "analysis/query/rows.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace stepprof::analysis {
namespace {

using model::kEmptyPath;
using model::kNotMeasured;
using model::PathId;

/// A path's own figures, and those of everything from it down.
struct Sums {
    model::Sample own;
    model::Sample below;
};

/// How a path's inclusive time is spread. It takes the threads in the order of their ranks.
class Spread {
public:
    void add(const model::ThreadKey& thread, const Sums& sums) {
        const Nanoseconds time = sums.below.exclusive;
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
        row.max_inclusive = over_ranks_.max;
        row.mean_inclusive = entered_ > 0 ? entered_time_ / entered_ : row.max_inclusive;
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

    std::int64_t entered_ = 0;
    Nanoseconds entered_time_ = 0;
    std::optional<Rank> rank_;
    Nanoseconds rank_time_ = 0;
    Nanoseconds ranks_time_ = 0;
    RankSpread over_ranks_;
};

/// Children come before their parents.
class Tree : public std::map<PathId, Sums, std::greater<>> {
public:
    explicit Tree(std::size_t counters) {
        blank_.own.counts.resize(counters);
        blank_.below.counts.resize(counters);
    }
    Sums& at_path(PathId path) { return try_emplace(path, blank_).first->second; }

private:
    Sums blank_;
};

Tree with_inclusive(const ThreadSums& thread, const model::PathTable& paths, std::size_t counters) {
    Tree tree{counters};
    for (const auto& [path, sample] : thread) {
        tree.at_path(path).own = sample;
    }
    // A parent that this adds lies ahead of the iterator.
    for (auto& [path, sums] : tree) {
        sums.below.add(sums.own);
        if (path != kEmptyPath && paths[path].parent != kEmptyPath) {
            tree.at_path(paths[path].parent).below.add(sums.below);
        }
    }
    return tree;
}

/// The path that holds only the region of `path`.
PathId region_of(PathId path, model::PathTable& paths) {
    if (path == kEmptyPath) {
        return path;
    }
    model::Path region = paths[path];
    region.parent = kEmptyPath;
    return paths.intern(region);
}

bool is_recursive(PathId path, const model::PathTable& paths) {
    for (PathId above = paths[path].parent; above > kEmptyPath; above = paths[above].parent) {
        if (paths[above].name == paths[path].name) {
            return true;
        }
    }
    return false;
}

Tree flattened(const Tree& tree, model::PathTable& paths, std::size_t counters) {
    Tree flat{counters};
    for (const auto& [path, sums] : tree) {
        Sums& region = flat.at_path(region_of(path, paths));
        region.own.add(sums.own);
        if (!is_recursive(path, paths)) {
            region.below.add(sums.below);
        }
    }
    return flat;
}

Row row_of(PathId path, const Sums& sums) {
    Row row;
    row.path = path;
    row.calls = sums.own.calls;
    row.inclusive = sums.below.exclusive;
    row.exclusive = sums.own.exclusive;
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
        for (const auto& [path, sample] : thread) {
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

/// Ties go by name, so that the order does not depend on which thread came first.
void sort_by_cost(std::vector<Row>& rows, Nanoseconds Row::*cost, const model::PathTable& paths) {
    std::sort(rows.begin(), rows.end(), [&](const Row& left, const Row& right) {
        return std::tie(right.*cost, paths[left.path].name) <
               std::tie(left.*cost, paths[right.path].name);
    });
}

std::vector<Row> in_tree_order(std::vector<Row> rows, const model::PathTable& paths) {
    sort_by_cost(rows, &Row::max_inclusive, paths);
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
                           model::PathTable& paths, std::int64_t ranks, std::size_t counters,
                           bool flat, const Trends* trends) {
    Tree total{counters};
    std::map<PathId, Spread> spreads;
    for (const auto& [key, thread] : threads) {
        Tree tree = with_inclusive(thread, paths, counters);
        if (flat) {
            tree = flattened(tree, paths, counters);
        }
        for (const auto& [path, sums] : tree) {
            Sums& sum = total.at_path(path);
            sum.own.add(sums.own);
            sum.below.add(sums.below);
            spreads[path].add(key, sums);
        }
    }

    std::map<PathId, Row> by_path;
    for (const auto& [path, sums] : total) {
        spreads[path].describe(by_path[path] = row_of(path, sums), ranks);
    }
    if (trends != nullptr) {
        fill_trends(by_path, threads, paths, flat, *trends);
    }
    std::vector<Row> rows;
    rows.reserve(by_path.size());
    for (auto& [path, row] : by_path) {
        rows.push_back(std::move(row));
    }
    if (flat) {
        sort_by_cost(rows, &Row::exclusive, paths);
        return rows;
    }
    return in_tree_order(std::move(rows), paths);
}

} // namespace stepprof::analysis
