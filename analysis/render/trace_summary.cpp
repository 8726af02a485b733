#include "analysis/render/json_values.hpp"
#include "analysis/render/traces.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::render {

Json summary_object(const trace::Summary& summary) {
    return {{"begin_ns", summary.begin},
            {"end_ns", summary.end},
            {"events", summary.events},
            {"lost_events", summary.lost},
            {"messages", summary.messages},
            {"unmatched_sends", summary.unmatched_sends},
            {"unmatched_receives", summary.unmatched_receives},
            {"collectives", summary.collectives},
            {"partial_collectives", summary.partial_collectives},
            {"cut_calls", summary.cut_calls},
            {"corrections", summary.corrections},
            {"largest_correction_ns", summary.largest_correction},
            {"contradictions", summary.contradictions},
            {"compensation_ns", summary.compensation}};
}

std::vector<std::string> trace_warnings(const trace::Summary& summary) {
    std::vector<std::string> warnings = summary.warnings;
    if (summary.lost > 0) {
        warnings.push_back(fmt::format("its trace has gaps where {} could not be recorded",
                                       counted(summary.lost, "event")));
    }
    if (summary.unmatched_sends + summary.unmatched_receives > 0) {
        warnings.push_back(fmt::format(
            "{} and {} are unmatched: the other end is not in the selected part of the trace",
            counted(summary.unmatched_sends, "send"),
            counted(summary.unmatched_receives, "receive")));
    }
    if (summary.partial_collectives > 0) {
        warnings.push_back(
            fmt::format("some ranks are missing from {}, so waiting for those is not seen",
                        counted(summary.partial_collectives, "collective call")));
    }
    if (summary.cut_calls > 0) {
        warnings.push_back(fmt::format("the trace ends within {}, so waiting there is not seen",
                                       counted(summary.cut_calls, "MPI call")));
    }
    if (summary.contradictions > 0) {
        warnings.push_back(fmt::format("partners wait for each other in a circle at {}, so times "
                                       "and matches after the first may be wrong",
                                       counted(summary.contradictions, "call")));
    }
    return warnings;
}

} // namespace stepprof::render
