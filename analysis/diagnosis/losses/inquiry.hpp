#pragma once

// What the steps of explain_waiting() share about one crew.

#include "analysis/diagnosis/losses/waiting.hpp"

namespace stepprof::diagnosis {

/// What a path costs a crew because its work is not shared evenly, or not done at the same time.
struct Uneven {
    Excess excess;    ///< Over the periods. Its loss is what has been granted so far.
    Time lasting = 0; ///< Most less mean over the whole run.
    Time in_turn = 0; ///< What a chain through the path costs.
    std::vector<std::size_t> members = {}; ///< Those that run it.
    bool is_inferred = false;
};

struct Inquiry {
    const Observation& run;
    const Traced* traced;
    const Thresholds& thresholds;
    const Crew& crew;
    Loads loads; ///< Over the whole run.
    std::map<PathId, Uneven> paths = {};
    Time left = 0; ///< What the busiest member waits, and nothing explains yet.

    /// For the members that run a path, their time in it.
    [[nodiscard]] std::map<ThreadKey, double> times_in(PathId path) const;

    /// Whether the path's work is uneven enough to be more than noise.
    [[nodiscard]] bool is_uneven(const Uneven& path) const;

    /// Explains up to `time` of what is left, and returns how much that is.
    Time claim(Time time);
};

// The steps, in this order. Each takes what it explains from what is left.

void claim_transfers(Inquiry& inquiry, WaitingLosses& losses);
void claim_locks(Inquiry& inquiry, WaitingLosses& losses);

/// For the work of an initial thread that only starts and joins the crew.
void claim_serial_sections(Inquiry& inquiry, WaitingLosses& losses);

/// For waits within a period, which its totals do not show.
void claim_hidden_waits(Inquiry& inquiry);

/// Names the fault behind each path's loss.
void charge_paths(const Inquiry& inquiry, WaitingLosses& losses);

} // namespace stepprof::diagnosis
