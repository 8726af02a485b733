#pragma once

// From the exclusive sums of each thread to the rows of a section.

#include "analysis/query/profile.hpp"
#include "analysis/query/thread_tree.hpp"
#include "analysis/query/trends.hpp"

#include <map>

namespace stepprof::analysis {

/// How a path's inclusive time is spread.
class Spread {
public:
    /// It takes a rank's threads one after another.
    void add(const model::ThreadKey& thread, bool leads, const PathSums& sums);
    /// After a rank's last thread, unless another rank follows.
    void close_rank();

    /// For one of other ranks.
    void add(const Spread& other);

    /// `ranks` includes those that never were on the path.
    void describe(Row& row, std::int64_t ranks) const;

private:
    void add_ranks(const RankSpread& ranks, Nanoseconds time);

    Nanoseconds lead_inclusive_ = 0;
    Nanoseconds lead_exclusive_ = 0;
    std::int64_t entered_ = 0;
    Nanoseconds entered_time_ = 0;
    std::optional<Rank> rank_;
    Nanoseconds rank_time_ = 0;
    Nanoseconds ranks_time_ = 0;
    RankSpread over_ranks_;
};

/// A path's figures over any number of ranks.
struct RowSum {
    PathSums sums;
    Spread spread;
};

auto fields_of(Either<RowSum> auto& row) {
    auto& [sums, spread] = row;
    return std::tie(sums, spread);
}

using RowSums = std::map<model::PathId, RowSum>;

/// Adds threads to the rows of a profile, which may not get further counters meanwhile.
class RowAdder {
public:
    explicit RowAdder(Profile& profile)
        : profile_{profile}, tree_{profile.counters.size()}, flat_{profile.counters.size()} {}

    /// `threads` is all that there is of its ranks, and each of its samples has a count for each of
    /// the profile's counters. The paths of a flat profile are added to its table.
    void add(RowSums& rows, const Threads& threads);

private:
    Profile& profile_;
    ThreadTree tree_;
    ThreadTree flat_;
    std::vector<RowSum*> row_of_; ///< By path, and null between calls.
};

/// For rows of other ranks that have the same counters.
void add_rows(RowSums& rows, RowSums other, const Renumbering& ids);

/// Without `trends`, the rows have none.
std::vector<Row> make_rows(const RowSums& sums, std::int64_t ranks, const Trends* trends,
                           Profile& profile);

} // namespace stepprof::analysis
