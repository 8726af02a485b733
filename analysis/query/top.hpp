#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace stepprof::analysis {

/// Keeps the `count` rows of the highest `cost(row)`, in their order. Of equal rows the earlier are
/// kept, so a tree that is cut by inclusive time stays whole from its top down.
template <class Row, class Cost>
void keep_costliest(std::vector<Row>& rows, std::size_t count, Cost&& cost) {
    if (rows.size() <= count) {
        return;
    }
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::stable_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
        return cost(rows[left]) > cost(rows[right]);
    });
    order.resize(count);
    std::sort(order.begin(), order.end());
    std::vector<Row> kept;
    kept.reserve(count);
    for (const std::size_t position : order) {
        kept.push_back(std::move(rows[position]));
    }
    rows = std::move(kept);
}

} // namespace stepprof::analysis
