#pragma once

#include "dump/collector/symbols.hpp"
#include "dump/model/run_files.hpp"
#include "utils/base/file.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace stepprof::collector {

/// Writes snapshots in order, on a thread of its own, so that reading the trees never waits for the
/// file system. A write that fails is tried again for as long as the publisher runs.
class Publisher {
public:
    /// What has happened since the last look.
    struct News {
        /// The header and processes of each interval or tick that is now on disk.
        std::vector<std::pair<model::Header, std::vector<model::Process>>> published;
        std::optional<std::string> failure;
    };

    Publisher(std::filesystem::path directory, std::string node);
    Publisher(const Publisher&) = delete;
    Publisher& operator=(const Publisher&) = delete;
    ~Publisher() { stop(); }

    /// The collector's name is put in front of whatever the header holds for it. Only the newest
    /// snapshot of the open interval is kept.
    void submit(model::Snapshot snapshot);

    /// Shows readers that the collector is alive.
    void beat();

    /// Becomes readable when there is news of a failure, of a process's end, or of relief from
    /// congestion.
    [[nodiscard]] const Descriptor& signal() const { return signal_; }
    News take_news();

    /// Whether so much is queued that the caller should hold back and merge.
    [[nodiscard]] bool is_congested() const;

    /// Drops what is still queued, and tells readers whether the collector has done its job.
    void close(bool all_published, const model::ProcessNumbers& numbers);

private:
    void work();
    /// Returns the failure, if there is one.
    std::optional<std::string> try_to_write(bool beat, model::Snapshot* snapshot);
    void retire_front();
    const model::CollectorMark& mark();
    void stop();

    std::filesystem::path directory_;
    std::string node_;
    std::optional<model::CollectorMark> mark_; ///< The worker's, until it has stopped.
    Locate locate_ =
        make_locator(); ///< Also the worker's, since debug information is slow to read.
    Descriptor signal_;

    mutable std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<model::Snapshot> queue_;
    std::optional<model::Snapshot> open_;
    std::size_t queued_bytes_ = 0;
    bool beat_ = true;
    bool stopping_ = false;
    News news_;
    std::thread worker_;
};

} // namespace stepprof::collector
