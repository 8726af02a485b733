#include "libprof/process/dumper.hpp"

#include "utils/base/host.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <sys/syscall.h>
#include <unistd.h>

namespace stepprof::runtime {
namespace {

using arena::Channel;

/// How long a dump waits for the collector when the backlog is full.
constexpr Nanoseconds kDumpPatience = kSecond;
/// How long a flush or an exit waits for a collector that shows no progress.
constexpr Nanoseconds kPublishPatience = 10 * kSecond;
/// And for one that does. The collector merges intervals rather than take as long as this.
constexpr Nanoseconds kLongestWait = 30 * kSecond;

/// A flush or an exit sits out fewer failed writes than this.
constexpr std::uint32_t kMostFailures = 3;
constexpr int kMostFruitlessReplacements = 10;

} // namespace

Dumper::Dumper(arena::Heap& heap, const arena::Clock& clock, Channel& channel, Warnings& warnings,
               std::int64_t first_interval) noexcept
    : heap_{heap}, header_{heap.header()}, clock_{clock}, channel_{channel}, warnings_{warnings},
      backlog_{heap}, next_interval_{first_interval} {}

void Dumper::attach(const arena::Identity& identity) {
    identity_ = identity;
    memory_status_.keep(open_memory_status(identity.pid));
    send_arena();
}

/// If the collector has died already, the next wake-up finds that out.
void Dumper::send_arena() {
    const Descriptor process{static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0))};
    const std::array descriptors{heap_.file().get(), process.get()};
    const auto sent = std::span{descriptors}.first(process ? 2 : 1);
    if (channel_.send(arena::Request::Attach, sent, identity_) == Channel::State::Mislaid) {
        throw Error{"the shared memory cannot be handed to the collector"};
    }
}

int Dumper::dump(NameId phase, std::int64_t step) {
    const Lock lock{mutex_};
    if (finished_ || link_ != Link::Open) {
        return STEPPROF_ERROR_UNAVAILABLE;
    }
    const std::int64_t interval = next_interval_++;
    const int result = cut(lock, {arena::CutKind::Dump, phase, step, interval}, kDumpPatience);
    if (result == STEPPROF_OK) {
        intervals_cut_ = interval + 1;
    } else if (result == STEPPROF_ERROR_TIMEOUT) {
        warnings_.give("the collector has fallen behind, so some intervals are merged");
    }
    look_for_failure();
    return result;
}

int Dumper::flush() {
    const std::int64_t wanted = intervals_cut_;
    arena::raise_to(header_.mailbox.wanted, wanted);
    const auto is_published = [&] { return header_.mailbox.published >= wanted; };
    // A program that flushes at every step waits for a silent collector only once.
    if (std::cmp_equal(silent_at_.load(), header_.mailbox.progress.load()) && !is_published()) {
        return wake({}) == STEPPROF_OK ? STEPPROF_ERROR_TIMEOUT : STEPPROF_ERROR_UNAVAILABLE;
    }
    const int result = wait_for({}, is_published);
    if (result == STEPPROF_ERROR_TIMEOUT) {
        silent_at_ = header_.mailbox.progress;
        warnings_.give("the collector does not answer, so flushes do not wait until it does");
    }
    return result;
}

bool Dumper::await_answer() {
    ++questions_;
    answers_ = answers_ && await([this] { return header_.mailbox.answered == questions_; });
    return answers_;
}

void Dumper::finish() {
    // The lock is never released if exit() has interrupted a dump. The process then counts as dead.
    Lock lock{mutex_, std::defer_lock};
    for (const Nanoseconds deadline = monotonic_now() + 2 * kDumpPatience; !lock.try_lock();
         nap(kMillisecond)) {
        if (monotonic_now() > deadline) {
            return;
        }
    }
    finished_ = true;
    stuck_at_ = arena::kNoEpoch;
    int result =
        cut(lock, {.kind = arena::CutKind::Exit, .interval = next_interval_}, kPublishPatience);
    if (result == STEPPROF_OK) {
        // With no socket to be dismissed by, the last interval has to do.
        result = wait_for(lock, [this] {
            return link_ == Link::Dismissed || (header_.mailbox.published > next_interval_ &&
                                                channel_.wait(0) == Channel::State::Mislaid);
        });
    }
    if (result == STEPPROF_ERROR_TIMEOUT) {
        warnings_.give_directly(
            "the collector does not answer; exiting without waiting for the last files");
    }
}

int Dumper::cut(const Lock& lock, arena::CutLabel label, Nanoseconds patience) {
    // An attempt fails only if the collector makes a timed cut at the same moment, or is replaced.
    constexpr int attempts = 16;
    const int status = memory_status_.get();
    label.resident =
        (status >= 0 ? resident_bytes_in(status) : resident_bytes(identity_.pid)).value_or(-1);
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const arena::Epoch epoch = header_.epoch.load();
        const bool keeping_up = header_.consumed.load() >= epoch;
        if (keeping_up) {
            backlog_.shrink();
        } else if (const int result = make_way(lock, epoch, patience); result != STEPPROF_OK) {
            return result;
        }
        label.time = clock_.now();
        if (arena::raise_cut(header_, epoch, label)) {
            latest_label_ = label;
            // Waking a process on an idle core costs ten times as much as the rest of a dump.
            const bool expected = keeping_up && header_.mailbox.next_look > clock_.now();
            return expected ? STEPPROF_OK : wake(lock);
        }
    }
    return STEPPROF_ERROR_TIMEOUT;
}

int Dumper::make_way(const Lock& lock, arena::Epoch epoch, Nanoseconds patience) {
    if (stuck_at_ == epoch) {
        return wake(lock) == STEPPROF_OK ? STEPPROF_ERROR_TIMEOUT : STEPPROF_ERROR_UNAVAILABLE;
    }
    try {
        if (backlog_.relieve(epoch)) {
            return STEPPROF_OK;
        }
    } catch (const arena::Corrupt&) {
        // Either the collector has moved on, or it will find the damage itself and report it.
    }
    for (const Nanoseconds deadline = monotonic_now() + patience; header_.consumed.load() < epoch;
         static_cast<void>(channel_.wait(200 * kMicrosecond))) {
        if (const int result = wake(lock); result != STEPPROF_OK) {
            return result;
        }
        if (monotonic_now() > deadline) {
            stuck_at_ = epoch;
            return STEPPROF_ERROR_TIMEOUT;
        }
    }
    return STEPPROF_OK;
}

int Dumper::wait_for(const Lock& lock, const std::function<bool()>& done) {
    const arena::Mailbox& mailbox = header_.mailbox;
    const std::uint32_t failures = mailbox.failures;
    std::uint32_t progress = mailbox.progress;
    const Nanoseconds limit = monotonic_now() + kLongestWait;
    Nanoseconds deadline = monotonic_now() + kPublishPatience;
    int result = STEPPROF_OK;
    for (Nanoseconds pause = 50 * kMicrosecond; result == STEPPROF_OK && !done();
         pause = std::min(2 * pause, 5 * kMillisecond)) {
        const Nanoseconds now = monotonic_now();
        if (const std::uint32_t latest = mailbox.progress;
            std::exchange(progress, latest) != latest) {
            deadline = std::min(now + kPublishPatience, limit);
        }
        if (mailbox.failures - failures >= kMostFailures) {
            result = STEPPROF_ERROR_WRITE;
        } else if (now > deadline) {
            result = STEPPROF_ERROR_TIMEOUT;
        } else if (result = wake(lock); result == STEPPROF_OK) {
            static_cast<void>(channel_.wait(pause));
        }
    }
    look_for_failure();
    return result;
}

/// If the application has closed our socket, the collector notices and polls the arena instead.
int Dumper::wake(const Lock& lock) {
    const auto has_hung_up = [this] {
        return link_ == Link::Open && channel_.send(arena::Request::Wake) == Channel::State::HungUp;
    };
    if (has_hung_up()) {
        const Lock own = lock ? Lock{} : Lock{mutex_};
        if (has_hung_up()) {
            deal_with_hang_up();
        }
    }
    return link_ == Link::Lost ? STEPPROF_ERROR_UNAVAILABLE : STEPPROF_OK;
}

void Dumper::deal_with_hang_up() {
    const auto answer = channel_.answer();
    if (answer == arena::kAllPublished) {
        link_ = Link::Dismissed;
        return;
    }
    if (answer) {
        link_ = Link::Lost;
        return warnings_.give_directly(*answer);
    }
    try {
        replace_collector();
    } catch (const Error& error) {
        link_ = Link::Lost;
        warnings_.give_directly(
            std::string{"the collector has gone, so nothing more is published: "} + error.what());
    }
}

void Dumper::replace_collector() {
    const std::uint32_t progress = header_.mailbox.progress;
    if (std::exchange(progress_at_replacement_, progress) != progress) {
        fruitless_replacements_ = 0;
    }
    if (++fruitless_replacements_ > kMostFruitlessReplacements) {
        throw Error{"each new one ends before it has published anything, as when `ulimit -v` "
                    "leaves it no room"};
    }
    if (heap_.file().get() < 0) {
        throw Error{"the program has closed the descriptor that a new one would need"};
    }
    channel_.reconnect();
    backlog_.clear();
    latest_label_.time = clock_.now();
    arena::start_over(header_, latest_label_);
    header_.mailbox.next_look = 0;
    stuck_at_ = arena::kNoEpoch;
    identity_.resumed = 1;
    identity_.intervals_begun = next_interval_ + 1;
    identity_.warnings_given = warnings_.count();
    send_arena();
    warnings_.give("the collector has died and is replaced; what it had not published is merged "
                   "into the next interval");
}

[[gnu::noinline]] void Dumper::report_failure() {
    failures_seen_ = header_.mailbox.failures.load();
    std::array<char, std::tuple_size_v<decltype(header_.mailbox.failure)>> letters{};
    std::transform(header_.mailbox.failure.begin(), header_.mailbox.failure.end(), letters.begin(),
                   [](const auto& letter) { return letter.get(); });
    const std::string_view text{letters.data(), strnlen(letters.data(), letters.size())};
    if (!text.empty()) {
        warnings_.give_failure(text);
    }
}

} // namespace stepprof::runtime
