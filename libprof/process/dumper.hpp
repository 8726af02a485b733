#pragma once

#include "dump/arena/backlog.hpp"
#include "dump/arena/channel.hpp"
#include "libprof/process/warnings.hpp"

#include <functional>
#include <mutex>

namespace stepprof::runtime {

/// The application's side of dumping: it makes the cuts and, when asked to, waits for the files.
/// No wait is unbounded. Results are the STEPPROF_* codes. Thread-safe.
class Dumper {
public:
    Dumper(arena::Heap& heap, const arena::Clock& clock, const arena::Channel& channel,
           Warnings& warnings, std::int64_t first_interval) noexcept;

    /// The number of the current interval. It takes no lock, so that a forked child can ask.
    [[nodiscard]] std::int64_t interval() const noexcept { return next_interval_; }

    int dump(NameId phase, std::int64_t step);
    int flush();

    /// Makes the last cut, and waits until everything is published and the collector has let go.
    void finish();

private:
    int cut(arena::CutLabel label, Nanoseconds patience);
    int make_way(arena::Epoch epoch, Nanoseconds patience);
    int wake();
    int wait_for(const std::function<bool()>& done, Nanoseconds patience, bool needs_disk);
    void report_failure();

    arena::Header& header_;
    arena::Clock clock_;
    const arena::Channel& channel_;
    Warnings& warnings_;
    std::atomic<bool> collector_gone_{false};
    std::atomic<std::int64_t> intervals_cut_{0};

    std::mutex mutex_; ///< Held while cutting, and for the members below.
    arena::BacklogWriter backlog_;
    std::atomic<std::int64_t> next_interval_;
    arena::Epoch stuck_at_ = arena::kNoEpoch; ///< A cut that a dump has waited for in vain.
    bool finished_ = false;
};

} // namespace stepprof::runtime
