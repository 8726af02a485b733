// What a crew of threads loses while the thread that starts it works alone.

#include "analysis/diagnosis/losses/inquiry.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::diagnosis {

/// That thread joins the crew in the path that takes about as long as the crew works. Its other
/// paths are serial as far as the crew has been idle.
void claim_serial_sections(Inquiry& inquiry, WaitingLosses& losses) {
    const Totals& totals = inquiry.run.totals;
    const ThreadKey initial{inquiry.crew.members.front().owner, 0};
    const auto thread = totals.threads.find(initial);
    if (inquiry.crew.members.front() == initial || thread == totals.threads.end()) {
        return;
    }
    const Time busy = inquiry.loads.sum(inquiry.loads.busiest());
    std::map<PathId, Time> times;
    for (PathId path = 0; path < totals.size(); ++path) {
        if (totals.role(path) == Role::Work && thread->second[path].time > 0) {
            times[path] = static_cast<Time>(thread->second[path].time);
        }
    }
    const auto join = std::min_element(times.begin(), times.end(), [busy](auto& left, auto& right) {
        return std::abs(left.second - busy) < std::abs(right.second - busy);
    });
    if (join == times.end()) {
        return;
    }
    times.erase(join);
    Time all = 0;
    for (const auto& [path, time] : times) {
        all += time;
    }
    const double shared = 1 - 1 / static_cast<double>(inquiry.crew.members.size());
    const Time loss = inquiry.claim(all) * shared * weight_of(inquiry.crew, totals);
    for (const auto& [path, time] : times) {
        losses.serialization.charge({path, {}, true, loss * time / all}, {{initial, 1}});
    }
}

} // namespace stepprof::diagnosis
