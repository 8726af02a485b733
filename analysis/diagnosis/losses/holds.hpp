#pragma once

// Where some ranks keep the others waiting.

#include "analysis/diagnosis/evidence/critical_path.hpp"
#include "analysis/diagnosis/evidence/observation.hpp"
#include "analysis/diagnosis/finding.hpp"

namespace stepprof::diagnosis {

struct Hold {
    /// What the victims wait for.
    enum class Side {
        Data,     ///< Something that a culprit has yet to send.
        Receiver, ///< That a culprit takes what they send.
        Meeting,  ///< That all arrive, or something that only follows from the delay.
    };

    SyncObject object;
    Side side = Side::Meeting;
    bool is_traced = false;
};

/// The longest first. If every rank is a culprit, they are each other's victims. `traced` may be
/// null; without it, a victim's wait is the time that it spends in a call beyond the culprits'.
std::vector<Hold> holds_by(const std::vector<Rank>& culprits, const Observation& run,
                           const Traced* traced);

} // namespace stepprof::diagnosis
