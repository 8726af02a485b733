#include "dump/collector/publisher.hpp"

#include "dump/hdf5/snapshot_file.hpp"
#include "utils/base/error.hpp"

#include <algorithm>
#include <functional>

#include <sys/eventfd.h>

namespace stepprof::collector {
namespace {

constexpr std::size_t kMostQueuedBytes = std::size_t{256} << 20U;
constexpr std::chrono::milliseconds kRetryAfter{200};

std::size_t rough_size(const model::Snapshot& snapshot) {
    constexpr std::size_t per_process = 2048;
    return snapshot.processes.size() * per_process + snapshot.paths.size() * sizeof(model::Path) +
           snapshot.samples.size() * (sizeof(model::Sample) + 8 * snapshot.counters.size()) +
           snapshot.messages.size() * sizeof(model::Messages) +
           snapshot.calls.size() * sizeof(model::Calls);
}

} // namespace

Publisher::Publisher(std::filesystem::path directory, std::string node)
    : directory_{std::move(directory)}, node_{std::move(node)},
      signal_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)}, worker_{[this] { work(); }} {}

void Publisher::submit(model::Snapshot snapshot) {
    {
        const std::scoped_lock lock{mutex_};
        if (snapshot.header.series == model::Series::Open) {
            open_ = std::move(snapshot);
        } else {
            queued_bytes_ += rough_size(snapshot);
            queue_.push_back(std::move(snapshot));
        }
    }
    wake_.notify_one();
}

void Publisher::beat() {
    const std::scoped_lock lock{mutex_};
    beat_ = true;
    wake_.notify_one();
}

Publisher::News Publisher::take_news() {
    eventfd_t ignored = 0;
    eventfd_read(signal_.get(), &ignored);
    const std::scoped_lock lock{mutex_};
    return std::exchange(news_, {});
}

bool Publisher::is_congested() const {
    const std::scoped_lock lock{mutex_};
    return queued_bytes_ > kMostQueuedBytes;
}

void Publisher::work() {
    std::unique_lock lock{mutex_};
    for (;;) {
        wake_.wait(lock, [this] { return stopping_ || beat_ || !queue_.empty() || open_; });
        if (stopping_) {
            return;
        }
        // Other threads only append to the queue, which leaves its front where it is.
        const bool beat = std::exchange(beat_, false);
        model::Snapshot* next = queue_.empty() ? nullptr : &queue_.front();
        auto open = next == nullptr ? std::exchange(open_, std::nullopt) : std::nullopt;
        lock.unlock();

        const auto failure = try_to_write(beat, open ? &*open : next);

        lock.lock();
        if (failure) {
            news_.failure = failure;
            eventfd_write(signal_.get(), 1);
            wake_.wait_for(lock, kRetryAfter, [this] { return stopping_; });
        } else if (next != nullptr) {
            retire_front();
        }
    }
}

std::optional<std::string> Publisher::try_to_write(bool beat, model::Snapshot* snapshot) {
    try {
        if (beat && mark_) {
            mark_->write(model::CollectorState::Running);
        }
        const std::string& name = mark().name();
        if (snapshot != nullptr) {
            if (!snapshot->header.collector.starts_with(name)) { // It does on a second try.
                snapshot->header.collector.insert(0, name);
            }
            std::for_each(snapshot->sites.begin(), snapshot->sites.end(), std::cref(locate_));
            replace_file(directory_ / model::snapshot_file_name(snapshot->header),
                         hdf5::encode_snapshot(*snapshot));
        }
        return std::nullopt;
    } catch (const std::exception& error) {
        std::error_code ignored;
        std::filesystem::create_directories(directory_, ignored);
        return error.what();
    }
}

void Publisher::retire_front() {
    model::Snapshot& done = queue_.front();
    // Other news can wait: an application that cares keeps waking the collector itself.
    if (queued_bytes_ > kMostQueuedBytes ||
        std::any_of(done.processes.begin(), done.processes.end(),
                    std::mem_fn(&model::Process::has_ended))) {
        eventfd_write(signal_.get(), 1);
    }
    queued_bytes_ -= rough_size(done);
    news_.published.emplace_back(std::move(done.header), std::move(done.processes));
    queue_.pop_front();
}

const model::CollectorMark& Publisher::mark() {
    if (!mark_) {
        mark_ = model::CollectorMark::claim(directory_, node_);
    }
    return *mark_;
}

void Publisher::stop() {
    {
        const std::scoped_lock lock{mutex_};
        stopping_ = true;
    }
    wake_.notify_one();
    if (worker_.joinable()) {
        worker_.join();
    }
}

void Publisher::close(bool all_published, const model::ProcessNumbers& numbers) {
    stop();
    try {
        if (all_published) {
            model::Header open;
            open.series = model::Series::Open;
            open.collector = mark().name();
            std::filesystem::remove(directory_ / model::snapshot_file_name(open));
        }
        mark().write(all_published ? model::CollectorState::Done : model::CollectorState::Lost,
                     numbers);
    } catch (const std::exception&) {
        // Readers will find that the collector has gone, and call the run incomplete.
    }
}

} // namespace stepprof::collector
