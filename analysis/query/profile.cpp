#include "analysis/query/profile.hpp"

#include "analysis/query/top.hpp"

namespace stepprof::analysis {

void keep_top(Profile& profile, std::size_t count) {
    const auto cost = profile.query.flat ? &Row::exclusive : &Row::inclusive;
    for (Section& section : profile.sections) {
        keep_costliest(section.rows, count, [cost](const Row& row) { return row.*cost; });
    }
}

} // namespace stepprof::analysis
