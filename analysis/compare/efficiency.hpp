#pragma once

// The POP hierarchy of parallel efficiencies. docs/comparing.md has the formulas.

#include "analysis/query/profile.hpp"

#include <map>
#include <set>

namespace stepprof::analysis {

struct EfficiencyQuery {
    Selection selection;
    bool by_phase = false;
    /// Only the time in this region and below it. It may be the end of a path, as in "solve/halo".
    std::optional<std::string> region = {};
    /// Whether each thread is a worker, rather than each rank. By default it is with one rank.
    std::optional<bool> over_threads = {};
};

struct Straggler {
    model::ThreadKey worker;
    std::int64_t intervals = 0; ///< In which it had the most useful time.
    Nanoseconds excess = 0;     ///< Over the mean, in those intervals.
};

/// What the intervals add to the sums.
struct StepEfficiency {
    std::int64_t intervals = 0;
    // Only if the workers wait for each other in every interval, within what is selected.
    std::optional<double> serialization;
    std::optional<double> transfer;
    double balance = 0;                ///< Within the intervals: load balance times serialization.
    std::vector<Straggler> stragglers; ///< The largest excess first.
};

struct EfficiencySection {
    std::optional<std::string> phase;
    std::int64_t workers = 0;
    Nanoseconds elapsed = 0;
    Nanoseconds mean_useful = 0;
    Nanoseconds max_useful = 0;
    model::ThreadKey busiest;
    // Nothing where there is no time to divide by.
    std::optional<double> load_balance;
    std::optional<double> communication;
    std::optional<double> parallel;
    /// Only if the workers have the same intervals, and at least two.
    std::optional<StepEfficiency> steps;
    // Only against a reference.
    std::optional<double> computation_scaling;
    std::optional<double> global;
};

struct Efficiency {
    EfficiencyQuery query;
    bool over_threads = false;
    EfficiencySection whole;
    std::vector<EfficiencySection> phases; ///< Only by phase.
};

/// Takes the intervals of a run, in order.
class EfficiencyBuilder {
public:
    explicit EfficiencyBuilder(EfficiencyQuery query) : result_{std::move(query), false, {}, {}} {}

    /// Throws an Error if the snapshot has no times.
    void add(const model::Snapshot& snapshot);

    /// Throws an Error if the region was never entered.
    [[nodiscard]] Efficiency finish() &&;

private:
    enum class Use { Ignored, Useful, Waiting };

    struct Spent {
        Nanoseconds elapsed = 0;
        Nanoseconds useful = 0;
    };

    struct Interval {
        std::int64_t ranks = 0;
        Nanoseconds useful = 0;
        Nanoseconds most = -1;
        model::ThreadKey busiest;
    };

    struct Sums {
        std::optional<std::string> phase;
        std::map<model::ThreadKey, Spent> workers;
        std::map<std::int64_t, Interval> intervals;
        bool merged = false;

        void add(const model::Process& process, const model::ThreadKey& worker, const Spent& spent);
        [[nodiscard]] EfficiencySection section() const;
        [[nodiscard]] std::optional<StepEfficiency> steps(const EfficiencySection& section) const;
    };

    std::vector<Use> uses_of(const std::vector<model::Path>& paths);
    Sums& sums_of(const std::string& phase);

    Efficiency result_;
    Sums whole_;
    std::vector<Sums> phases_;
    std::map<std::string, std::size_t> positions_;
    std::set<std::string> names_;
    bool found_region_ = false;
};

/// Adds how the useful time has grown since `reference`, a run of the same query on fewer workers.
void compare_computation(Efficiency& efficiency, const Efficiency& reference, bool weak);

} // namespace stepprof::analysis
