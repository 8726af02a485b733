#pragma once

#include "analysis/query/reduced.hpp"
#include "analysis/run/actions.hpp"
#include "analysis/run/snapshot_reader.hpp"
#include "dump/model/wire_fields.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace stepprof::analysis {

enum class RunState { Running, Complete, Incomplete };

struct OpenRegion {
    model::ThreadKey thread;
    std::vector<std::string> path;
};

auto fields_of(Either<OpenRegion> auto& region) {
    auto& [thread, path] = region;
    return std::tie(thread, path);
}

struct PhaseCount {
    std::string name;
    std::int64_t intervals = 0;
};

/// How far a node's clock is ahead of the first node's, give or take `error`.
struct NodeClock {
    Nanoseconds offset = 0;
    Nanoseconds error = 0;
};

/// More threads than there were cores for them, in one process or on one node.
struct Crowding {
    std::int64_t threads = 0;
    std::int64_t cores = 0;
};

/// What there is to say about a run as a whole.
struct Overview {
    RunState state = RunState::Running;
    Rank ranks = 0;
    std::vector<Rank> missing_ranks;
    std::int64_t processes = 0;
    std::int64_t threads = 0;
    std::int32_t team = 0;    ///< The most threads that a process had at work at once.
    std::int64_t workers = 0; ///< The parameter of that name, or else `ranks` times `team`.
    std::optional<Crowding> crowding;
    std::int64_t intervals = 0; ///< Finished ones.
    std::int64_t merged = 0;    ///< Intervals that went into later ones, summed over the processes.
    std::int64_t ticks = 0;
    std::vector<PhaseCount> phases; ///< In order of appearance.
    Nanoseconds started_unix = 0;
    Nanoseconds elapsed = 0;
    Nanoseconds age = 0; ///< Of the latest figures, when the run was listed.
    Nanoseconds every = 0;
    std::optional<model::Process> first; ///< The lowest process, whose facts stand for all.
    std::set<std::string> hosts;
    std::map<std::string, NodeClock> clocks; ///< Of the hosts for which it has been measured.
    model::Measured measured;
    Reduced reduced;
    bool sampled = false;
    bool thinned = false; ///< The budget has made estimates of some times.
    std::set<std::string> counters;
    std::map<std::string, std::string> metadata; ///< Where ranks differ, the lowest one's.
    std::map<std::string, std::string> params;
    std::vector<OpenRegion> open_regions;
    std::vector<Action> actions; ///< Only `info` reads them.
    std::vector<std::string> warnings;
};

/// Takes the snapshots of one series, in order.
class OverviewBuilder {
public:
    void add(const model::Snapshot& snapshot);
    /// For the snapshots of other processes, or later ones of the same.
    void add(OverviewBuilder later);
    /// `skipped` is the damage that the reading has gone past.
    [[nodiscard]] Overview finish(const Listing& listing,
                                  const std::vector<std::string>& skipped = {}) const;

    friend auto fields_of(Either<OverviewBuilder> auto& builder) {
        auto& [sums, processes, threads, phases] = builder;
        return std::tie(sums.ranks, sums.intervals, sums.merged, sums.started_unix, sums.every,
                        sums.hosts, sums.clocks, sums.reduced, sums.sampled, sums.thinned,
                        sums.counters, processes, threads, phases);
    }

private:
    /// The latest that is known of a process.
    struct Latest {
        model::Process process;
        Nanoseconds began = 0;
        std::vector<model::Note> notes;
        std::vector<OpenRegion> open_regions;

        friend auto fields_of(Either<Latest> auto& latest) {
            auto& [last, first_began, last_notes, regions] = latest;
            return std::tie(last, first_began, last_notes, regions);
        }
    };

    void count_interval(const model::Process& process);
    [[nodiscard]] std::optional<Crowding> crowding() const;
    void add_notes(Overview& overview) const;
    void add_state(Overview& overview, const Listing& listing) const;

    Overview overview_; ///< What add() puts here has to be in fields_of() too.
    std::map<model::ProcessKey, Latest> processes_;
    std::set<model::ThreadKey> threads_;
    std::map<std::int64_t, std::string> phase_of_interval_;
};

std::string_view word_for(RunState state);

} // namespace stepprof::analysis
