#include "libprof/process/trace_plan.hpp"

#include <algorithm>
#include <bit>

namespace stepprof::runtime {
namespace {

Range overlap(const Range& one, const Range& other) {
    return {std::max(one.first, other.first), std::min(one.last, other.last)};
}

} // namespace

arena::TracePlan plan_trace(const RecordingOptions& options, Rank rank) {
    const Filter& all = options.filter;
    const Filter& traced = options.trace_filter;
    const Range window = overlap(all.window(), traced.window());
    if (!all.keeps_rank(rank) || !traced.keeps_rank(rank) || window.first > window.last) {
        return {};
    }
    const auto bytes = static_cast<std::uint64_t>(options.trace_buffer);
    return {static_cast<std::int64_t>(std::bit_floor(bytes / sizeof(arena::StoredTraceRecord))),
            options.trace_limit, overlap(all.steps(), traced.steps()), window,
            options.trace || options.trace_later ? 1U : 0U};
}

bool traces_any_rank(const RecordingOptions& options, Rank ranks) {
    for (Rank rank = 0; rank < ranks; ++rank) {
        if (plan_trace(options, rank).ring > 0) {
            return true;
        }
    }
    return false;
}

} // namespace stepprof::runtime
