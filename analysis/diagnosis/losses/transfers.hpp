#pragma once

// The part of the time in MPI that moving the data explains, as opposed to waiting for a partner.

#include "analysis/diagnosis/evidence/totals.hpp"
#include "analysis/diagnosis/knowledge.hpp"

namespace stepprof::diagnosis {

/// A region's point-to-point messages, or its collective calls, on the rank where they cost most.
struct Transfer {
    enum class Size { Small, Ordinary, Large };

    PathId region = model::kEmptyPath;
    PathId call = model::kEmptyPath; ///< The costliest.
    bool is_collective = false;
    Rank rank = 0;
    Size size = Size::Ordinary;
    analysis::Volume volume = {};
    Time time = 0; ///< In the calls.
    Time cost = 0; ///< As much of that as the latency and the bandwidth can explain.
    std::map<ThreadKey, double> senders = {}; ///< Of all ranks, with how much they send.
};

std::vector<Transfer> transfers_of(const Totals& totals, const Thresholds& thresholds);

} // namespace stepprof::diagnosis
