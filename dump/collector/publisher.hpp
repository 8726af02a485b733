#pragma once

#include "dump/collector/inbox.hpp"
#include "dump/collector/outlet.hpp"
#include "utils/base/file.hpp"

#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>

namespace stepprof::collector {

/// Writes snapshots in order, on a thread of its own, so that reading the trees never waits for the
/// file system. A write that fails is tried again for as long as the publisher runs. Between
/// writes it looks for requests.
class Publisher {
public:
    /// What has happened since the last look, in this order.
    struct News {
        /// The header and processes of each interval or tick that is now on disk.
        std::vector<std::pair<model::Header, std::vector<model::Process>>> published;
        /// Set if the run directory was lost. All that was submitted before the look is gone.
        std::optional<std::string> started_over;
        std::optional<std::string> failure;
        std::vector<Mail> mail;
    };

    Publisher(RunDirectory run, std::string node, Nanoseconds poll);
    Publisher(const Publisher&) = delete;
    Publisher& operator=(const Publisher&) = delete;
    ~Publisher() { stop(); }

    /// Lists a process in the mark, before any snapshot that is submitted later.
    void announce(model::MarkEntry process);

    /// Only the newest snapshot of the open interval is kept.
    void submit(model::Snapshot snapshot);

    void submit(Trace trace);

    /// It appears after all that has been submitted before. It is tried only once.
    void submit(model::Reply reply);

    /// The events of the traces that have been submitted and are not on disk.
    [[nodiscard]] std::size_t queued_events() const;

    /// Whether the queue is short. What waits with the caller instead can still be merged.
    [[nodiscard]] bool has_room_for(model::Series series) const;

    /// Shows readers that the collector is alive.
    void beat();

    /// From now on a run directory that is removed stays so.
    void wind_down();

    /// The collector's name in the run, or nothing before its first file.
    [[nodiscard]] std::string name() const;

    /// Becomes readable when there is news of trouble or of a process's end, or room again.
    [[nodiscard]] const Descriptor& signal() const { return signal_; }
    News take_news();

    /// Drops what is still queued, and tells readers whether the collector has done its job.
    /// Throws an Error if that cannot be written.
    void close(bool all_published);

private:
    using File = std::variant<model::Snapshot, Trace, model::Reply>;

    void work();
    /// Is called and returns with the lock held, and releases it for the file system.
    void write_next(std::unique_lock<std::mutex>& lock);
    void look_for_mail(std::unique_lock<std::mutex>& lock);
    void retire_front();
    [[nodiscard]] bool is_short(model::Series series) const;
    void stop();

    Outlet outlet_; ///< The worker's, until it has stopped.
    Inbox inbox_;   ///< Likewise.
    Descriptor signal_;

    mutable std::mutex mutex_;
    std::condition_variable wake_;
    std::list<File> queue_; ///< The worker uses the front without the lock.
    std::list<model::MarkEntry> arrivals_;
    std::string name_;
    bool beat_ = true;
    bool winding_down_ = false;
    bool stopping_ = false;
    News news_;
    std::thread worker_;
};

} // namespace stepprof::collector
