#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace stepprof::analysis {

/// There is at least one value.
inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

inline std::int64_t whole_median(std::vector<double> values) {
    return std::llround(median(std::move(values)));
}

} // namespace stepprof::analysis
