#pragma once

// Shares the time that workers wait among its causes, so that none of it is counted twice.
// docs/diagnosing.md gives the method.

#include "analysis/diagnosis/losses/account.hpp"
#include "analysis/diagnosis/losses/holds.hpp"
#include "analysis/diagnosis/losses/transfers.hpp"

namespace stepprof::diagnosis {

struct WaitingLosses {
    Account imbalance;
    Account late_sender;
    Account late_receiver;
    Account serialization;
    Account small_messages;
    Account large_transfer;
    Account locks;
    std::vector<Transfer> transfers;
    /// Regions that only one thread is seen in, where it is not known whether the others work.
    Account maybe_serial;
    Time unexplained = 0; ///< What even the busiest rank waits, with no cause found.
};

/// `traced` may be null.
WaitingLosses explain_waiting(const Observation& run, const Traced* traced,
                              const Thresholds& thresholds);

/// The most that any member of a crew does no useful work, as a share of the run.
double waiting_share(const Observation& run);

} // namespace stepprof::diagnosis
