#include "analysis/query/overview.hpp"

#include "dump/model/path_table.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace stepprof::analysis {
namespace {

using model::Ending;

} // namespace

std::string_view word_for(RunState state) {
    if (state == RunState::Running) {
        return "running";
    }
    return state == RunState::Complete ? "complete" : "incomplete";
}

void OverviewBuilder::add(const model::Snapshot& snapshot) {
    overview_.ranks = std::max(overview_.ranks, snapshot.header.ranks);
    overview_.started_unix = snapshot.header.started_unix;
    overview_.every = snapshot.header.every;
    overview_.measured = snapshot.measured;
    overview_.reduced.add(snapshot);
    overview_.sampled |= !snapshot.hits.empty();
    overview_.thinned |= !snapshot.estimates.empty();
    overview_.counters.insert(snapshot.counters.begin(), snapshot.counters.end());

    for (const model::Process& process : snapshot.processes) {
        const auto [entry, added] = processes_.try_emplace(process.key);
        entry->second = {process, added ? process.begin : entry->second.began, {}, {}};
        if (!process.host.empty()) {
            overview_.hosts.insert(process.host);
        }
        if (snapshot.header.clock_error != model::kNotMeasured) {
            overview_.clocks[process.host] = {snapshot.header.clock_offset,
                                              snapshot.header.clock_error};
        }
        if (snapshot.header.series == model::Series::Interval) {
            count_interval(process);
        }
    }
    for (const model::Note& note : snapshot.notes) {
        if (const auto owner = processes_.find(note.owner); owner != processes_.end()) {
            owner->second.notes.push_back(note);
        }
    }
    for (const model::Thread& thread : snapshot.threads) {
        threads_.insert(thread.key);
        if (thread.open_path != model::kEmptyPath) {
            processes_[thread.key.owner].open_regions.push_back(
                {thread.key, model::names_along(snapshot.paths, thread.open_path)});
        }
    }
}

void OverviewBuilder::count_interval(const model::Process& process) {
    overview_.intervals = std::max(overview_.intervals, process.index + 1);
    const bool forked_late = process.key.process != 0 && process.first_index == 0;
    overview_.merged = std::min(
        kLargestFigure, overview_.merged + (forked_late ? 0 : process.index - process.first_index));
    if (!process.phase.empty()) {
        phase_of_interval_.try_emplace(process.index, process.phase);
    }
}

void OverviewBuilder::add(OverviewBuilder later) {
    if (later.processes_.empty()) {
        return;
    }
    Overview& more = later.overview_;
    overview_.ranks = std::max(overview_.ranks, more.ranks);
    overview_.intervals = std::max(overview_.intervals, more.intervals);
    overview_.merged = std::min(kLargestFigure, overview_.merged + more.merged);
    overview_.started_unix = more.started_unix;
    overview_.every = more.every;
    overview_.reduced.add(more.reduced);
    overview_.sampled |= more.sampled;
    overview_.thinned |= more.thinned;
    overview_.hosts.merge(more.hosts);
    overview_.counters.merge(more.counters);
    for (const auto& [host, clock] : more.clocks) {
        overview_.clocks[host] = clock;
    }
    // What is left in `later` is the processes that are here already.
    processes_.merge(later.processes_);
    for (auto& [key, latest] : later.processes_) {
        latest.began = processes_[key].began;
        processes_[key] = std::move(latest);
    }
    threads_.merge(later.threads_);
    phase_of_interval_.merge(later.phase_of_interval_);
}

Overview OverviewBuilder::finish(const Listing& listing,
                                 const std::vector<std::string>& skipped) const {
    Overview overview = overview_;
    overview.processes = std::ssize(processes_);
    overview.threads = std::ssize(threads_);
    std::map<std::string_view, std::size_t> positions;
    for (const auto& [index, phase] : phase_of_interval_) {
        const auto [position, added] = positions.try_emplace(phase, overview.phases.size());
        if (added) {
            overview.phases.push_back({phase, 0});
        }
        ++overview.phases[position->second].intervals;
    }
    for (const model::SnapshotFile& file : listing.files) {
        if (file.name.series == model::Series::Tick) {
            overview.ticks = file.name.index + 1;
        }
    }

    if (!processes_.empty()) {
        overview.first = processes_.begin()->second.process;
        Nanoseconds began = std::numeric_limits<Nanoseconds>::max();
        Nanoseconds ended = std::numeric_limits<Nanoseconds>::min();
        for (const auto& [key, latest] : processes_) {
            const auto clock = overview.clocks.find(latest.process.host);
            const Nanoseconds offset = clock != overview.clocks.end() ? clock->second.offset : 0;
            began = std::min(began, latest.began - offset);
            ended = std::max(ended, latest.process.end - offset);
            overview.team = std::max(overview.team, latest.process.workers);
            overview.open_regions.insert(overview.open_regions.end(), latest.open_regions.begin(),
                                         latest.open_regions.end());
        }
        overview.workers = std::int64_t{overview.ranks} * overview.team;
        overview.elapsed = ended - began;
        overview.age = std::max(Nanoseconds{0}, listing.taken_unix - overview.started_unix - ended);
    }
    overview.crowding = crowding();
    add_notes(overview);
    if (const auto given = overview.params.find("workers"); given != overview.params.end()) {
        overview.workers = to_integer(given->second).value_or(overview.workers);
    }
    add_state(overview, listing);
    overview.warnings.insert(overview.warnings.end(), skipped.begin(), skipped.end());
    if (!skipped.empty() && overview.state == RunState::Complete) {
        overview.state = RunState::Incomplete;
    }
    return overview;
}

std::optional<Crowding> OverviewBuilder::crowding() const {
    std::map<std::string, std::int64_t> on_host;
    std::optional<Crowding> found;
    for (const auto& [key, latest] : processes_) {
        const model::Process& process = latest.process;
        if (process.cores == 0) {
            continue;
        }
        const std::int64_t threads =
            key.process == 0 ? on_host[process.host] += process.workers : 0;
        if (threads > process.node_cores) {
            found = {threads, process.node_cores};
        } else if (process.workers > process.cores) {
            found = {process.workers, process.cores};
        }
    }
    return found;
}

void OverviewBuilder::add_notes(Overview& overview) const {
    std::vector<std::string> in_order;
    std::map<std::string, std::set<Rank>> warned;
    for (const auto& [key, latest] : processes_) {
        for (const model::Note& note : latest.notes) {
            if (note.kind == model::NoteKind::Metadata) {
                overview.metadata.emplace(note.key, note.value);
            } else if (note.kind == model::NoteKind::Param) {
                overview.params.emplace(note.key, note.value);
            } else {
                if (!warned.contains(note.value)) {
                    in_order.push_back(note.value);
                }
                warned[note.value].insert(key.rank);
            }
        }
    }
    for (const std::string& text : in_order) {
        overview.warnings.push_back(overview.ranks > 1 ? describe_ranks(warned[text]) + ": " + text
                                                       : text);
    }
    if (overview.merged > 0) {
        overview.warnings.push_back("publishing fell behind or was interrupted, so " +
                                    counted(overview.merged, "interval") + " went into later ones");
    }
}

void OverviewBuilder::add_state(Overview& overview, const Listing& listing) const {
    std::set<Rank> died;
    std::set<Rank> unfinished;
    for (const auto& [key, latest] : processes_) {
        if (latest.process.ending == Ending::Death) {
            died.insert(key.rank);
        } else if (!latest.process.has_ended()) {
            unfinished.insert(key.rank);
        }
    }
    std::set<model::ProcessKey> unseen;
    for (const model::CollectorMark& mark : listing.marks) {
        for (const model::MarkEntry& entry : mark.entries) {
            if (!processes_.contains(entry.key)) {
                unseen.insert(entry.key);
            }
        }
    }
    for (Rank rank = 0; rank < overview.ranks; ++rank) {
        const auto found = processes_.lower_bound({rank, 0});
        if (found == processes_.end() || found->first.rank != rank) {
            overview.missing_ranks.push_back(rank);
        }
    }

    if (!died.empty()) {
        overview.warnings.push_back("a process of " + describe_ranks(died) +
                                    " ended without calling exit(), as when it is killed");
    }
    if (listing.running) {
        overview.state = RunState::Running;
        return;
    }
    if (!unfinished.empty()) {
        overview.warnings.push_back("the end of " + describe_ranks(unfinished) +
                                    " was not published");
    }
    if (!unseen.empty()) {
        overview.warnings.push_back(fmt::format(
            "there is nothing of {}, the first being process {} of rank {}",
            counted(std::ssize(unseen), "process"), unseen.begin()->process, unseen.begin()->rank));
    }
    const bool whole = died.empty() && unfinished.empty() && unseen.empty() &&
                       overview.missing_ranks.empty() && !processes_.empty();
    overview.state = whole ? RunState::Complete : RunState::Incomplete;
}

} // namespace stepprof::analysis
