#pragma once

#include "analysis/query/rows.hpp"

namespace stepprof::analysis {

/// What has gone into one section so far. A rank's threads are kept apart until it is closed, since
/// its spread needs their totals. Closed ranks take no memory of their own.
struct SectionSums {
    struct Closed {
        std::int64_t ranks = 0;
        std::int64_t threads = 0;
        // As in a Section:
        Nanoseconds elapsed = 0;
        Nanoseconds running = 0;
        Nanoseconds sampled = 0;
        Nanoseconds deducted = 0; ///< From the time outside every region, for sampled functions.
    };

    Threads threads;
    Threads sampled; ///< A process as one thread, with its hits as calls.

    Closed closed;
    RowSums rows;
    RowSums sampled_rows;
    std::vector<std::int64_t> outside_counts;

    std::map<std::string, model::Value> values;
    std::int64_t resident = model::kNotMeasured;
    Trends trends;
    std::vector<StepTimes> steps; ///< For the trends of the section that this will be added to.

    void add(const model::Value& value);

    /// Nothing more may come for the ranks so far. `in_start_up` is from start_up_paths().
    void close_ranks(const Query& query, const std::vector<bool>& in_start_up, RowAdder& adder);

    /// Gives it the counters of `ids`. A new one was not measured in anything so far.
    void align_counts(const Renumbering& ids);

    /// For the sums of other ranks, or of later periods of those that are not closed.
    void add(SectionSums other, const Renumbering& ids, const Query& query);

    /// Once its ranks are closed.
    [[nodiscard]] Section finish(const Group& group, Profile& profile) const;
};

auto fields_of(Either<SectionSums> auto& sums) {
    auto& [threads, sampled, closed, rows, sampled_rows, outside, values, resident, trends, steps] =
        sums;
    return std::tie(threads, sampled, closed, rows, sampled_rows, outside, values, resident, trends,
                    steps);
}

} // namespace stepprof::analysis
