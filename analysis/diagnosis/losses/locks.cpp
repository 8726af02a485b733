// What threads lose by taking turns at a lock.

#include "analysis/diagnosis/losses/inquiry.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// A lock's call ends once it is held, so the code that holds it is beside the call. That code runs
/// on one thread at a time, and for long enough to explain the waits.
PathId holder_of(const Inquiry& inquiry, PathId lock, Time waits) {
    constexpr double slack = 1.15;
    const Totals& totals = inquiry.run.totals;
    const PathId around = totals.region_of(lock);
    const auto others = static_cast<double>(inquiry.crew.members.size() - 1);
    std::pair<Time, PathId> best{std::numeric_limits<Time>::max(), around};
    for (PathId sibling = 1; sibling < totals.size(); ++sibling) {
        if (totals.paths[sibling].parent != totals.paths[lock].parent ||
            totals.role(sibling) != Role::Work) {
            continue;
        }
        Time held = 0;
        for (const auto& [path, uneven] : inquiry.paths) {
            held +=
                totals.is_within(path, sibling) ? inquiry.loads.mean_in(path) * (others + 1) : 0;
        }
        if (held <= slack * static_cast<Time>(totals.elapsed) && slack * held * others >= waits) {
            // Threads that arrive together wait, on average, for half of the others.
            best = std::min(best, {std::abs(held * others / 2 - waits), sibling});
        }
    }
    return best.second;
}

} // namespace

/// Where threads arrive together and meet again afterwards, the last to get the lock has waited
/// twice the mean, and all have to wait for that one.
void claim_locks(Inquiry& inquiry, WaitingLosses& losses) {
    const Totals& totals = inquiry.run.totals;
    const auto threads = static_cast<double>(inquiry.crew.members.size());
    std::map<PathId, std::map<ThreadKey, double>> locks;
    std::map<PathId, Time> sums;
    Time all = 0;
    for (PathId path = 1; path < totals.size(); ++path) {
        for (const ThreadKey& member : inquiry.crew.members) {
            const Cost cost = totals.threads.at(member)[path];
            if (totals.role(path) == Role::Lock && cost.time > 0) {
                locks[path][member] = 1;
                sums[path] += static_cast<Time>(cost.time);
                all += static_cast<Time>(cost.time);
            }
        }
    }
    const Time loss = inquiry.claim(2 * all / threads) * weight_of(inquiry.crew, totals);
    for (const auto& [lock, takers] : locks) {
        // The thread that is always first has no waits, and is still a cause.
        const PathId holder = holder_of(inquiry, lock, sums[lock]);
        const bool is_beside = !totals.is_within(lock, holder) && inquiry.paths.contains(holder);
        const bool is_chain = totals.paths[lock].name.starts_with("omp ordered");
        (is_chain ? losses.serialization : losses.locks)
            .charge({holder,
                     {},
                     true,
                     loss * sums[lock] / all,
                     is_chain ? Manner::Chain : Manner::Plain},
                    is_beside ? inquiry.times_in(holder) : takers);
    }
}

} // namespace stepprof::diagnosis
