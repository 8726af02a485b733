#pragma once

#include "analysis/query/thread_sums.hpp"

#include <map>
#include <vector>

namespace stepprof::analysis {

/// What some ranks spent in an interval that ended by a dump.
struct StepTimes {
    struct Spent {
        model::PathId path;
        Nanoseconds time;
    };

    std::int64_t index = 0;
    std::int64_t step = 0;
    std::vector<Spent> spent = {};
};

auto fields_of(Either<StepTimes> auto& times) {
    auto& [index, step, spent] = times;
    return std::tie(index, step, spent);
}

/// Counts steps as their intervals go by, and keeps each path's time over them in bounded memory:
/// whenever the bins are full, neighbours are joined.
class Trends {
public:
    static constexpr std::size_t kBins = 64;

    /// In the order of the intervals.
    void add(const StepTimes& times);

    /// In place of add(), where one set of ranks goes through the intervals after another. That
    /// takes a record of each interval. The times of one that the earlier ranks have merged into
    /// a later one go with that one.
    void add_in_any_order(const StepTimes& times);

    /// For the trends of another profile.
    void renumber(const Renumbering& ids);

    [[nodiscard]] std::int64_t steps() const;

    /// For each path that has had any time, the mean per step in each bin.
    [[nodiscard]] std::map<model::PathId, std::vector<double>> means() const;
    [[nodiscard]] std::size_t bins() const {
        return (steps_ + steps_per_bin_ - 1) / steps_per_bin_;
    }

    friend auto fields_of(Either<Trends> auto& trends) {
        auto& [latest_index, latest_step, steps, steps_per_bin, bins, intervals] = trends;
        return std::tie(latest_index, latest_step, steps, steps_per_bin, bins, intervals);
    }

private:
    struct Entered {
        std::int64_t step;
        std::size_t position; ///< Among the steps.
    };

    void enter(const StepTimes& times);
    void add_at(std::size_t position, const StepTimes& times);

    std::int64_t latest_index_ = -1;
    std::int64_t latest_step_ = 0;
    std::size_t steps_ = 0;
    std::size_t steps_per_bin_ = 1;
    std::map<model::PathId, std::vector<Nanoseconds>> bins_;
    std::map<std::int64_t, Entered> intervals_;
};

} // namespace stepprof::analysis
