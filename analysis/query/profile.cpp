#include "analysis/query/profile.hpp"

#include "analysis/query/top.hpp"

namespace stepprof::analysis {

bool selects(const Selection& selection, const model::Process& process) {
    const bool labelled = process.ending == model::Ending::Dump;
    return selection.has_rank(process.key.rank) &&
           (!selection.by_label() ||
            (labelled && selection.has_label(process.phase, process.step)));
}

void keep_top(Profile& profile, std::size_t count) {
    const auto cost = profile.query.flat ? &Row::exclusive : &Row::max_inclusive;
    for (Section& section : profile.sections) {
        const bool idle = section.has_workers();
        keep_costliest(section.rows, count, [&](const Row& row) {
            return idle && row.path == model::kEmptyPath ? -1 : row.*cost;
        });
    }
}

} // namespace stepprof::analysis
