#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace stepprof::analysis {

/// Rounded to a whole number. There is at least one value.
inline std::int64_t median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return std::llround((values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2);
}

} // namespace stepprof::analysis
