#pragma once

#include "dump/arena/backlog.hpp"
#include "dump/arena/channel.hpp"
#include "libprof/process/warnings.hpp"

#include <stepprof/stepprof.h>

#include <functional>
#include <mutex>

namespace stepprof::runtime {

/// The application's side of dumping: it makes the cuts, waits for the files when asked to, and
/// replaces a collector that has died. No wait is unbounded. Results are the STEPPROF_* codes.
/// Thread-safe, and it calls malloc() only when recording has to stop.
class Dumper {
public:
    Dumper(arena::Heap& heap, const arena::Clock& clock, arena::Channel& channel,
           Warnings& warnings, std::int64_t first_interval) noexcept;

    /// Hands the arena to the collector. Comes before the rest.
    void attach(const arena::Identity& identity);

    /// The number of the current interval. It takes no lock, so that a forked child can ask.
    [[nodiscard]] std::int64_t interval() const noexcept { return next_interval_; }

    int dump(NameId phase, std::int64_t step);
    int flush();

    /// Waits until the collector has answered the question that has just been put in the journal.
    /// Returns false if it does not, and from then on at once. For one thread at a time.
    bool await_answer();

    /// Waits for the collector to make `done` true. Returns false if it does not.
    bool await(const std::function<bool()>& done) { return wait_for({}, done) == STEPPROF_OK; }

    /// Makes the last cut, and waits until everything is published and the collector has let go.
    void finish();

    /// In a forked child. Safe between fork() and exec().
    void let_go() noexcept { memory_status_.close(); }

    /// Gives a warning if the collector has had new trouble with the file system.
    void look_for_failure() {
        if (header_.mailbox.failures.load(std::memory_order_relaxed) !=
            failures_seen_.load(std::memory_order_relaxed)) [[unlikely]] {
            report_failure();
        }
    }

private:
    /// On `mutex_`. It tells wake() whether its caller holds that already.
    using Lock = std::unique_lock<std::mutex>;

    enum class Link { Open, Dismissed, Lost };

    int cut(const Lock& lock, arena::CutLabel label, Nanoseconds patience);
    int make_way(const Lock& lock, arena::Epoch epoch, Nanoseconds patience);
    int wait_for(const Lock& lock, const std::function<bool()>& done);
    int wake(const Lock& lock);
    void deal_with_hang_up();
    void replace_collector();
    void send_arena();
    void report_failure();

    arena::Heap& heap_;
    arena::Header& header_;
    arena::Clock clock_;
    arena::Channel& channel_;
    Warnings& warnings_;
    arena::KeptDescriptor memory_status_;
    std::atomic<Link> link_{Link::Open};
    std::atomic<std::int64_t> intervals_cut_{0};
    std::atomic<std::uint32_t> failures_seen_{0};
    std::atomic<std::int64_t> silent_at_{-1}; ///< The progress at which a flush has given up.
    std::uint32_t questions_ = 0;
    bool answers_ = true;

    std::mutex mutex_; ///< Held while cutting, and for the members below.
    arena::Identity identity_;
    arena::BacklogWriter backlog_;
    arena::CutLabel latest_label_;
    std::atomic<std::int64_t> next_interval_;
    arena::Epoch stuck_at_ = arena::kNoEpoch; ///< A cut that a dump has waited for in vain.
    int fruitless_replacements_ = 0;          ///< Since the mailbox last showed progress.
    std::uint32_t progress_at_replacement_ = 0;
    bool finished_ = false;
};

} // namespace stepprof::runtime
