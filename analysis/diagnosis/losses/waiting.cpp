#include "analysis/diagnosis/losses/waiting.hpp"

#include "analysis/diagnosis/losses/inquiry.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// The time in which a member could have worked. Threads have that of their process outside MPI.
Time span_of(const Totals& totals, const Crew& crew, const ThreadKey& member) {
    Time longest = 0;
    Time in_mpi = 0;
    for (auto thread = totals.threads.lower_bound({member.owner, 0});
         thread != totals.threads.end() && thread->first.owner == member.owner; ++thread) {
        Time whole = 0;
        for (PathId path = 0; path < totals.size(); ++path) {
            const auto time = static_cast<Time>(thread->second[path].time);
            const bool away = totals.role(path) == Role::StartUp ||
                              (crew.of_threads && totals.role(path) == Role::Mpi);
            whole += time;
            in_mpi += away && thread->first.thread == 0 ? time : 0;
        }
        longest = crew.of_threads || thread->first == member ? std::max(longest, whole) : longest;
    }
    return longest - in_mpi;
}

/// The loss of the whole run's totals is certain. What the periods add to it is real only as far as
/// the busiest member has waited, since members that do not meet after each period catch up.
Inquiry open_inquiry(const Observation& run, const Traced* traced, const Thresholds& thresholds,
                     std::size_t position) {
    const Crew& crew = run.crews[position];
    Inquiry inquiry{run, traced, thresholds, crew, loads_of(crew, run.totals.threads, run.totals)};
    const Loads& loads = inquiry.loads;
    const std::size_t busiest = loads.busiest();
    const Time busy = std::min(loads.sum(busiest), run.course.busy[position][busiest]);
    inquiry.left = std::max(0.0, span_of(run.totals, crew, crew.members[busiest]) - busy);

    const Excesses& stepped = run.course.excesses[position];
    const Time by_periods = loss_of(stepped);
    const Time certain = std::min(loss_of(weigh(crew, loads)), by_periods);
    const Time granted = certain + inquiry.claim(by_periods - certain);
    for (const auto& [path, excess] : stepped) {
        Uneven& uneven = inquiry.paths[path];
        uneven.excess = excess;
        uneven.excess.loss *= by_periods > 0 ? granted / by_periods : 0;
        uneven.lasting = loads.most_in(path) - loads.mean_in(path);
        for (std::size_t member = 0; member < crew.members.size(); ++member) {
            const bool is_idle = path == model::kEmptyPath && crew.of_threads &&
                                 at_path(loads.work[member], path) == 0;
            if (run.totals.threads.at(crew.members[member])[path].is_present() && !is_idle) {
                uneven.members.push_back(member);
            }
        }
    }
    std::erase_if(inquiry.paths, [](const auto& path) { return path.second.members.empty(); });
    return inquiry;
}

} // namespace

std::map<ThreadKey, double> Inquiry::times_in(PathId path) const {
    std::map<ThreadKey, double> times;
    for (const std::size_t member : paths.at(path).members) {
        times[crew.members[member]] = at_path(loads.work[member], path);
    }
    return times;
}

bool Inquiry::is_uneven(const Uneven& path) const {
    const Time gap = path.excess.most - path.excess.mean;
    const double least = 2 * path.lasting >= gap ? thresholds.uneven : thresholds.moving;
    return gap >= least * path.excess.mean;
}

Time Inquiry::claim(Time time) {
    const Time claimed = std::clamp(time, 0.0, left);
    left = std::max(0.0, left - claimed);
    return claimed;
}

void claim_transfers(Inquiry& inquiry, WaitingLosses& losses) {
    losses.transfers = transfers_of(inquiry.run.totals, inquiry.thresholds);
    // The two ends of a message may lie in different regions, and then take the same time.
    Time all = 0;
    for (const Transfer& transfer : losses.transfers) {
        all += transfer.cost;
    }
    const double granted = all > 0 ? inquiry.claim(all) / all : 0;
    for (const Transfer& transfer : losses.transfers) {
        if (transfer.size != Transfer::Size::Ordinary) {
            (transfer.size == Transfer::Size::Small ? losses.small_messages : losses.large_transfer)
                .charge({transfer.region, {}, false, granted * transfer.cost}, transfer.senders);
        }
    }
}

WaitingLosses explain_waiting(const Observation& run, const Traced* traced,
                              const Thresholds& thresholds) {
    WaitingLosses losses;
    for (std::size_t position = 0; position < run.crews.size(); ++position) {
        const bool of_threads = run.crews[position].of_threads;
        Inquiry inquiry = open_inquiry(run, of_threads ? nullptr : traced, thresholds, position);
        if (of_threads) {
            claim_locks(inquiry, losses);
            claim_serial_sections(inquiry, losses);
        } else {
            claim_transfers(inquiry, losses);
        }
        claim_hidden_waits(inquiry);
        charge_paths(inquiry, losses);
        losses.unexplained += of_threads ? 0 : inquiry.left;
    }
    return losses;
}

double waiting_share(const Observation& run) {
    const auto elapsed = static_cast<Time>(run.totals.elapsed);
    Time most = 0;
    for (std::size_t position = 0; position < run.crews.size(); ++position) {
        const Crew& crew = run.crews[position];
        const std::vector<Time>& busy = run.course.busy[position];
        const Time span = crew.of_threads ? span_of(run.totals, crew, crew.members[0]) : elapsed;
        most = std::max(most, span - *std::min_element(busy.begin(), busy.end()));
    }
    return elapsed > 0 ? most / elapsed : 0;
}

} // namespace stepprof::diagnosis
