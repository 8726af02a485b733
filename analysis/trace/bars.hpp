#pragma once

#include "analysis/trace/timeline.hpp"

#include <map>

namespace stepprof::trace {

/// Turns the changes of one thread's activity into stretches of time.
class Stretches {
public:
    explicit Stretches(Nanoseconds begin) : since_{begin} {}

    /// Calls `take(from, to, activity)` for the stretch that this change ends, if there is one.
    /// `site` is that of the call which the stretch lies in.
    template <class Take>
    void change(Nanoseconds time, SiteId site, Activity activity, Take take) {
        if (time > since_) {
            current_.site = site;
            take(since_, time, current_);
            count_ += current_ != previous_ ? 1U : 0U;
            previous_ = current_;
        }
        since_ = time;
        current_ = activity;
    }

    /// How many bars they make, since equal neighbours are joined.
    [[nodiscard]] std::size_t count() const { return count_; }

private:
    Nanoseconds since_;
    Activity current_;
    std::optional<Activity> previous_;
    std::size_t count_ = 0;
};

/// Takes one thread's stretches, which follow each other with no gap.
class BarBuilder {
public:
    /// With `slots`, each of them shows one of its activities: the one that has had least of its
    /// due so far. Showing the longest would hide a wait that takes a third of every slot.
    explicit BarBuilder(std::optional<Slots> slots) : slots_{slots} {}

    void add(Nanoseconds from, Nanoseconds to, Activity activity);
    [[nodiscard]] std::vector<Timeline::Bar> finish() && { return std::move(bars_); }

private:
    void close_slot();
    void extend(Nanoseconds duration, Activity activity);

    std::optional<Slots> slots_;
    std::map<Activity, Nanoseconds> in_slot_;
    std::map<Activity, Nanoseconds> owed_; ///< The time taken, less the time shown.
    Nanoseconds filled_ = 0;
    std::vector<Timeline::Bar> bars_;
};

/// The most bars that a thread may have, if those that need fewer get all of theirs.
std::size_t fair_share(std::vector<std::size_t> needs, std::size_t total);

} // namespace stepprof::trace
