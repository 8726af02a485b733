#pragma once

// What each thread of a run has spent on each path, in the terms that a diagnosis needs.

#include "analysis/query/reduced.hpp"
#include "analysis/query/traffic.hpp"
#include "dump/model/path_table.hpp"
#include "utils/base/selection.hpp"

#include <map>
#include <optional>
#include <set>

namespace stepprof::diagnosis {

using model::PathId;
using model::ThreadKey;

/// A path's regions, outermost first. Unlike an id, it means the same in every run.
using Names = std::vector<std::string>;

/// Nanoseconds that are an estimate, a mean or a share, and so need not be whole.
using Time = double;

template <class Table>
decltype(auto) at_path(Table& table, PathId path) {
    return table[static_cast<std::size_t>(path)];
}

/// What the time of a path is for.
enum class Role : std::uint8_t { Work, Io, Mpi, Lock, Barrier, StartUp };

constexpr bool is_useful(Role role) {
    return role == Role::Work || role == Role::Io;
}

struct Cost {
    std::int64_t calls = 0;
    Nanoseconds time = 0; ///< Exclusive.
    Nanoseconds shortest = std::numeric_limits<Nanoseconds>::max();

    [[nodiscard]] bool is_present() const { return calls > 0 || time > 0; }
};

/// One thread's, by path.
struct Costs {
    std::vector<Cost> paths;
    double timer_cost = 0; ///< What a timed call adds to its caller.

    [[nodiscard]] Cost operator[](PathId path) const {
        return path < std::ssize(paths) ? at_path(paths, path) : Cost{};
    }
    void add(PathId path, const Cost& more);
    void add(PathId path, const model::Sample& sample);
};

using ThreadCosts = std::map<ThreadKey, Costs>;

/// The MPI calls of one path on one rank.
struct Exchange {
    std::map<SizeClass, model::Calls> calls;
    std::map<SizeClass, analysis::Volume> messages; ///< In both directions.
    std::map<Rank, std::int64_t> sources;           ///< The messages from each.
    std::map<Rank, std::int64_t> targets;
    model::Site site; ///< That of its costliest row.
    Nanoseconds site_time = -1;
};

/// The I/O calls of a path whose size is known.
struct Moved {
    double calls = 0;
    double bytes = 0;
};

/// Where a rank has several processes, it holds only the one that has run longest.
struct Totals {
    model::PathTable paths;
    std::vector<Role> roles;
    ThreadCosts threads;
    /// For a process that makes its threads anew again and again, how many there are at a time,
    /// without the initial one. Later threads count as the earlier ones whose seats they take.
    std::map<model::ProcessKey, std::int32_t> seats;
    std::map<std::pair<PathId, Rank>, Exchange> exchanges;
    std::map<PathId, Moved> moved;
    std::map<std::pair<PathId, Rank>, Nanoseconds> sampled; ///< By function.
    std::map<std::string, Time> delayed; ///< The most that --delay has added to one thread.
    /// What a rank has spent outside every region only because it was launched early or has ended
    /// late. That is in none of the costs.
    std::map<ThreadKey, Nanoseconds> head_starts;
    Nanoseconds elapsed = 0; ///< Of the slowest rank, without MPI's start-up.
    Rank ranks = 0;
    std::int64_t periods = 0;
    analysis::Reduced reduced;

    [[nodiscard]] PathId size() const { return static_cast<PathId>(roles.size()); }
    [[nodiscard]] Role role(PathId path) const { return at_path(roles, path); }
    [[nodiscard]] bool knows_peers() const { return !exchanges.empty() && reduced.has_peers(); }
    [[nodiscard]] ThreadKey seat_of(ThreadKey thread) const;
    [[nodiscard]] bool has(Role wanted) const;
    [[nodiscard]] std::optional<PathId> find(const Names& names) const;

    /// Whether `path` is `top` or lies below it. Every path lies below the empty one.
    [[nodiscard]] bool is_within(PathId path, PathId top) const;

    /// The innermost region of the program's own round a call, or without one the call itself.
    [[nodiscard]] PathId region_of(PathId call) const;

    /// The most exclusive time of any thread.
    [[nodiscard]] Nanoseconds most_in(PathId path) const;

    /// The most inclusive time of any thread, for each path.
    [[nodiscard]] std::vector<Nanoseconds> most_below() const;

    [[nodiscard]] std::vector<Rank> ranks_in(PathId path) const;
};

/// Takes the snapshots of one series, in order.
class TotalsBuilder {
public:
    explicit TotalsBuilder(Selection selection) : selection_{std::move(selection)} {}

    void add(const model::Snapshot& snapshot);

    /// Regions that match one of `waits` count as waiting at a barrier.
    [[nodiscard]] Totals finish(const std::vector<std::string>& waits) &&;

private:
    using Selected = std::map<model::ProcessKey, const model::Process*>;

    void add_mpi(const model::Snapshot& snapshot, const Selected& selected,
                 const std::vector<PathId>& ids);
    void add_values(const model::Snapshot& snapshot, const Selected& selected,
                    const std::vector<PathId>& ids);
    void keep_main_processes();
    void seat_threads();
    void remove_head_starts();

    Selection selection_;
    Totals totals_;
    std::map<std::pair<std::string, ThreadKey>, Time> delayed_;
    std::map<model::ProcessKey, std::int32_t> workers_;
    std::int64_t latest_index_ = -1;
};

} // namespace stepprof::diagnosis
