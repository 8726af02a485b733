#pragma once

// What the snapshots so far have given one thread.

#include "dump/model/wire_fields.hpp"

#include <map>

namespace stepprof::analysis {

/// Where the paths and counters of a snapshot, or of another profile, are in a profile.
struct Renumbering {
    std::vector<model::PathId> paths;
    std::vector<std::size_t> columns;
    std::size_t counters = 0; ///< The profile's number.

    model::PathId operator()(model::PathId path) const {
        return paths[static_cast<std::size_t>(path)];
    }

    [[nodiscard]] bool keeps_columns() const;

    /// Puts counts in the profile's order, with `absent` for those that are not among them.
    void align(std::vector<std::int64_t>& counts, std::int64_t absent = model::kNotMeasured) const;
};

/// A sample for each path, in order. They lie side by side, since most of a reading is spent here.
class SampleSums {
public:
    /// Quickest in the order of the paths. Nothing else may be done until settle() has been called.
    void add(model::PathId path, const model::Sample& sample);
    void settle();

    /// Null if there is none.
    [[nodiscard]] model::Sample* outside() {
        return !sums_.empty() && sums_.front().path == model::kEmptyPath ? sums_.data() : nullptr;
    }

    void reserve(std::size_t paths) { sums_.reserve(paths); }
    [[nodiscard]] auto begin() const { return sums_.begin(); }
    [[nodiscard]] auto end() const { return sums_.end(); }
    [[nodiscard]] auto begin() { return sums_.begin(); }
    [[nodiscard]] auto end() { return sums_.end(); }

    friend auto fields_of(Either<SampleSums> auto& sums) {
        return std::tie(sums.sums_, sums.in_order_);
    }

private:
    std::vector<model::Sample> sums_;
    std::size_t in_order_ = 0; ///< Those after them wait to be settled.
    std::size_t likeliest_ = 0;
};

struct ThreadSums {
    Nanoseconds elapsed = 0;
    SampleSums own;
    SampleSums callees; ///< As in a snapshot.
    /// By path, and then by payer.
    std::map<std::pair<model::PathId, model::PathId>, model::Estimate> estimates;
    /// Of a call, as seen from inside and from outside its region.
    double timer_cost_inner = 0;
    double timer_cost_outer = 0;
    double thinned_cost = 0; ///< Both, for a call that is not timed.

    void add(const model::Estimate& estimate, const Renumbering& ids);

    /// For one that has the same counters.
    void add(const ThreadSums& later, const Renumbering& ids);

    /// The exclusive times of its own paths.
    [[nodiscard]] Nanoseconds time() const;

    /// What the timers have added to that.
    [[nodiscard]] Nanoseconds timer_cost() const;
};

auto fields_of(Either<ThreadSums> auto& sums) {
    auto& [elapsed, own, callees, estimates, inner, outer, thinned] = sums;
    return std::tie(elapsed, own, callees, estimates, inner, outer, thinned);
}

using Threads = std::map<model::ThreadKey, ThreadSums>;

/// A cost from a file may be anything, and none can exceed the time that it is part of.
inline Nanoseconds part_of(Nanoseconds time, double cost) {
    if (!(cost > 0) || cost >= static_cast<double>(time)) {
        return cost > 0 ? time : 0;
    }
    // It rounds without a call of llround(), since it is on the path of every sample.
    const auto whole = static_cast<Nanoseconds>(cost);
    return std::min(time, whole + (cost - static_cast<double>(whole) >= 0.5 ? 1 : 0));
}

inline double cost_of(std::int64_t calls, double each) {
    return static_cast<double>(calls) * each;
}

inline std::int64_t untimed_calls(const model::Estimate& estimate) {
    return std::max<std::int64_t>(0, estimate.calls - estimate.probes);
}

} // namespace stepprof::analysis
