#include "dump/collector/publisher.hpp"

#include "utils/base/error.hpp"

#include <algorithm>
#include <functional>

#include <sys/eventfd.h>

namespace stepprof::collector {
namespace {

/// Of one series. A few keep the worker busy while the other thread is.
constexpr std::ptrdiff_t kMostQueued = 3;
constexpr std::chrono::milliseconds kRetryAfter{200};

auto is_of(model::Series series) {
    return [series](const auto& file) {
        const auto* snapshot = std::get_if<model::Snapshot>(&file);
        return snapshot != nullptr && snapshot->header.series == series;
    };
}

} // namespace

Publisher::Publisher(RunDirectory run, std::string node, Nanoseconds poll)
    : outlet_{std::move(run), std::move(node)}, inbox_{poll},
      signal_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)}, worker_{[this] { work(); }} {}

void Publisher::announce(model::MarkEntry process) {
    const std::scoped_lock lock{mutex_};
    arrivals_.push_back(std::move(process));
    wake_.notify_one();
}

void Publisher::submit(model::Snapshot snapshot) {
    {
        const std::scoped_lock lock{mutex_};
        if (news_.started_over) {
            return;
        }
        if (snapshot.header.series == model::Series::Open && !queue_.empty()) {
            // One that a reply follows has been asked for.
            const auto kept =
                std::find_if(queue_.rbegin(), std::prev(queue_.rend()), [](const File& file) {
                    return std::holds_alternative<model::Reply>(file);
                });
            queue_.erase(std::remove_if(kept.base(), queue_.end(), is_of(model::Series::Open)),
                         queue_.end());
        }
        queue_.emplace_back(std::move(snapshot));
    }
    wake_.notify_one();
}

void Publisher::submit(Trace trace) {
    const std::scoped_lock lock{mutex_};
    if (!news_.started_over) {
        queue_.emplace_back(std::move(trace));
        wake_.notify_one();
    }
}

void Publisher::submit(model::Reply reply) {
    const std::scoped_lock lock{mutex_};
    queue_.emplace_back(std::move(reply));
    wake_.notify_one();
}

std::size_t Publisher::queued_events() const {
    const std::scoped_lock lock{mutex_};
    std::size_t events = 0;
    for (const File& file : queue_) {
        const auto* trace = std::get_if<Trace>(&file);
        events += trace != nullptr ? trace->rows.events.size() : 0;
    }
    return events;
}

bool Publisher::is_short(model::Series series) const {
    return std::count_if(queue_.begin(), queue_.end(), is_of(series)) < kMostQueued;
}

bool Publisher::has_room_for(model::Series series) const {
    const std::scoped_lock lock{mutex_};
    return is_short(series) && !news_.started_over;
}

void Publisher::beat() {
    const std::scoped_lock lock{mutex_};
    beat_ = true;
    wake_.notify_one();
}

void Publisher::wind_down() {
    const std::scoped_lock lock{mutex_};
    winding_down_ = true;
}

std::string Publisher::name() const {
    const std::scoped_lock lock{mutex_};
    return name_;
}

Publisher::News Publisher::take_news() {
    eventfd_t ignored = 0;
    eventfd_read(signal_.get(), &ignored);
    const std::scoped_lock lock{mutex_};
    return std::exchange(news_, {});
}

void Publisher::work() {
    std::unique_lock lock{mutex_};
    for (;;) {
        const Nanoseconds now = monotonic_now();
        const bool has_work = wake_.wait_for(
            lock, std::chrono::nanoseconds{inbox_.next_look().value_or(now + kHour) - now},
            [this] { return stopping_ || beat_ || !arrivals_.empty() || !queue_.empty(); });
        if (stopping_) {
            return;
        }
        try {
            look_for_mail(lock);
            if (has_work) {
                write_next(lock);
            }
        } catch (const std::exception& error) {
            if (!lock) {
                lock.lock();
            }
            news_.failure = error.what();
            eventfd_write(signal_.get(), 1);
            wake_.wait_for(lock, kRetryAfter, [this] { return stopping_; });
        }
    }
}

void Publisher::look_for_mail(std::unique_lock<std::mutex>& lock) {
    if (const Nanoseconds now = monotonic_now(); now >= inbox_.next_look().value_or(now + 1)) {
        lock.unlock();
        std::vector<Mail> mail = inbox_.look(outlet_.run(), now);
        lock.lock();
        if (!mail.empty()) {
            append(news_.mail, mail);
            eventfd_write(signal_.get(), 1);
        }
    }
}

void Publisher::write_next(std::unique_lock<std::mutex>& lock) {
    const bool beat = std::exchange(beat_, false);
    const bool may_start_over = !winding_down_;
    const model::MarkEntry* arrival = arrivals_.empty() ? nullptr : &arrivals_.front();
    File* next = queue_.empty() ? nullptr : &queue_.front();
    lock.unlock();

    if (outlet_.is_lost()) {
        if (!may_start_over) {
            throw Error{"the run directory has been removed"};
        }
        std::string notice = outlet_.start_over();
        lock.lock();
        news_.started_over = std::move(notice);
        queue_.clear();
        beat_ = true;
        eventfd_write(signal_.get(), 1);
        return;
    }
    if (beat) {
        outlet_.beat();
    }
    const std::string name = outlet_.name();
    lock.lock();
    name_ = name;
    if (arrival != nullptr) {
        lock.unlock();
        outlet_.announce(*arrival);
        lock.lock();
        arrivals_.pop_front();
    } else if (next != nullptr) {
        lock.unlock();
        std::visit([this](auto& file) { outlet_.write(file); }, *next);
        lock.lock();
        retire_front();
    }
}

void Publisher::retire_front() {
    news_.failure.reset();
    if (!std::holds_alternative<model::Snapshot>(queue_.front())) {
        return queue_.pop_front();
    }
    auto& done = std::get<model::Snapshot>(queue_.front());
    // Other news can wait: an application that cares keeps waking the collector itself.
    if (!is_short(done.header.series) || std::any_of(done.processes.begin(), done.processes.end(),
                                                     std::mem_fn(&model::Process::has_ended))) {
        eventfd_write(signal_.get(), 1);
    }
    if (done.header.series != model::Series::Open) {
        news_.published.emplace_back(std::move(done.header), std::move(done.processes));
    }
    queue_.pop_front();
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

void Publisher::close(bool all_published) {
    stop();
    outlet_.close(all_published);
}

} // namespace stepprof::collector
