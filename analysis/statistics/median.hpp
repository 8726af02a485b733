#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace stepprof::analysis {

// Each needs at least one value.

inline double median(std::vector<double> values) {
    const auto upper = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), upper, values.end());
    return values.size() % 2 != 0 ? *upper
                                  : (*std::max_element(values.begin(), upper) + *upper) / 2;
}

inline std::int64_t whole_median(std::vector<double> values) {
    return std::llround(median(std::move(values)));
}

inline double mean(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

} // namespace stepprof::analysis
