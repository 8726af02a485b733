#include "analysis/query/rows.hpp"

#include <algorithm>
#include <functional>

namespace stepprof::analysis {
namespace {

using model::kEmptyPath;
using model::kNotMeasured;
using model::PathId;

/// A path's own figures, and those of everything from it down.
struct Sums {
    model::Sample own;
    model::Sample below;
    std::int64_t threads = 0;
    Nanoseconds slowest = 0;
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
    row.threads = sums.threads;
    row.max_inclusive = sums.slowest;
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
    sort_by_cost(rows, &Row::inclusive, paths);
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
                           model::PathTable& paths, std::size_t counters, bool flat,
                           const Trends* trends) {
    Tree total{counters};
    for (const auto& [key, thread] : threads) {
        Tree tree = with_inclusive(thread, paths, counters);
        if (flat) {
            tree = flattened(tree, paths, counters);
        }
        for (const auto& [path, sums] : tree) {
            Sums& sum = total.at_path(path);
            sum.own.add(sums.own);
            sum.below.add(sums.below);
            sum.slowest = std::max(sum.slowest, sums.below.exclusive);
            ++sum.threads;
        }
    }

    std::map<PathId, Row> by_path;
    for (const auto& [path, sums] : total) {
        by_path.emplace(path, row_of(path, sums));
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
