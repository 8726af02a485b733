#pragma once

// The time that one fault costs a run, and who and what is behind it.

#include "analysis/diagnosis/evidence/totals.hpp"

namespace stepprof::diagnosis {

/// The form that a fault takes.
enum class Manner : std::uint8_t {
    Plain,
    Moving, ///< The busiest worker changes from step to step.
    Chain,  ///< Each worker starts when the one before it has finished.
    Server, ///< One rank works through the requests of many.
};

struct Charge {
    PathId path = model::kEmptyPath; ///< The code to change.
    ThreadKey worker;
    bool is_thread = false; ///< The thread is to blame, and not its whole rank.
    Time time = 0;
    Manner manner = Manner::Plain;
    bool is_inferred = false; ///< It fits the totals, but no step or trace has shown it.
};

struct Account {
    std::vector<Charge> charges;

    /// Shares the time of `whole` among workers, in proportion to their weights.
    void charge(const Charge& whole, const std::map<ThreadKey, double>& weights);

    [[nodiscard]] Time time() const;

    /// The costliest first.
    [[nodiscard]] std::vector<std::pair<PathId, Time>> by_path() const;

    /// The share of its time that has this form.
    [[nodiscard]] double share_of(Manner manner) const;
    [[nodiscard]] bool is_inferred() const;
};

} // namespace stepprof::diagnosis
