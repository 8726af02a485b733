#include "libprof/process/dumper.hpp"

#include <stepprof/stepprof.h>

namespace stepprof::runtime {
namespace {

using arena::Channel;

/// How long a dump waits for a collector that shows no progress, when the backlog is full.
constexpr Nanoseconds kDumpPatience = kSecond;
/// The same for a flush or an exit.
constexpr Nanoseconds kPublishPatience = 10 * kSecond;

} // namespace

Dumper::Dumper(arena::Heap& heap, const arena::Clock& clock, const Channel& channel,
               Warnings& warnings, std::int64_t first_interval) noexcept
    : header_{heap.header()}, clock_{clock}, channel_{channel}, warnings_{warnings}, backlog_{heap},
      next_interval_{first_interval} {}

int Dumper::dump(NameId phase, std::int64_t step) {
    const std::scoped_lock lock{mutex_};
    if (finished_ || collector_gone_) {
        return STEPPROF_ERROR_UNAVAILABLE;
    }
    const std::int64_t interval = next_interval_++;
    const int result = cut({arena::CutKind::Dump, phase, step, interval}, kDumpPatience);
    if (result == STEPPROF_OK) {
        intervals_cut_ = interval + 1;
    } else if (result == STEPPROF_ERROR_TIMEOUT) {
        warnings_.give("the collector has fallen behind, so some intervals are merged");
    }
    report_failure();
    return result;
}

int Dumper::flush() {
    const std::int64_t wanted = intervals_cut_;
    arena::raise_to(header_.mailbox.wanted, wanted);
    return wait_for([&] { return header_.mailbox.published >= wanted; }, kPublishPatience, true);
}

void Dumper::finish() {
    // The lock is never released if exit() has interrupted a dump. The process then counts as dead.
    std::unique_lock lock{mutex_, std::defer_lock};
    for (const Nanoseconds deadline = monotonic_now() + 2 * kDumpPatience; !lock.try_lock();
         nap(kMillisecond)) {
        if (monotonic_now() > deadline) {
            return;
        }
    }
    finished_ = true;
    stuck_at_ = arena::kNoEpoch;
    int result = cut({.kind = arena::CutKind::Exit, .interval = next_interval_}, kPublishPatience);
    if (result == STEPPROF_OK) {
        result = wait_for([&] { return header_.mailbox.finished != 0; }, kPublishPatience, true);
    }
    if (result == STEPPROF_OK) {
        // A collector with no other client hangs up by exiting.
        wait_for([&] { return channel_.wait(0) != Channel::State::Open; }, kSecond, false);
    } else if (result == STEPPROF_ERROR_TIMEOUT) {
        warnings_.give_directly(
            "the collector does not answer; exiting without waiting for the last files");
    }
}

int Dumper::cut(arena::CutLabel label, Nanoseconds patience) {
    // An attempt fails only if the collector makes a timed cut at the same moment.
    constexpr int attempts = 16;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const arena::Epoch epoch = header_.epoch.load();
        const bool keeping_up = header_.consumed.load() >= epoch;
        if (keeping_up) {
            backlog_.shrink();
        } else if (const int result = make_way(epoch, patience); result != STEPPROF_OK) {
            return result;
        }
        label.time = clock_.now();
        if (arena::raise_cut(header_, epoch, label)) {
            // Waking a process on an idle core costs ten times as much as the rest of a dump.
            const bool expected = keeping_up && header_.mailbox.next_look > clock_.now();
            return expected ? STEPPROF_OK : wake();
        }
    }
    return STEPPROF_ERROR_TIMEOUT;
}

int Dumper::make_way(arena::Epoch epoch, Nanoseconds patience) {
    if (stuck_at_ == epoch) {
        return wake() == STEPPROF_OK ? STEPPROF_ERROR_TIMEOUT : STEPPROF_ERROR_UNAVAILABLE;
    }
    try {
        if (backlog_.relieve(epoch)) {
            return STEPPROF_OK;
        }
    } catch (const arena::Corrupt&) {
        // Either the collector has moved on, or it will find the damage itself and report it.
    }
    const int result = wait_for([&] { return header_.consumed.load() >= epoch; }, patience, false);
    if (result == STEPPROF_ERROR_TIMEOUT) {
        stuck_at_ = epoch;
    }
    return result;
}

/// If the application has closed our socket, the collector notices and polls the arena instead.
int Dumper::wake() {
    if (channel_.send(arena::Request::Wake) != Channel::State::HungUp) {
        return STEPPROF_OK;
    }
    if (header_.mailbox.finished != 0) {
        return STEPPROF_OK;
    }
    collector_gone_ = true;
    warnings_.give_directly("the collector has gone, so nothing more is published");
    return STEPPROF_ERROR_UNAVAILABLE;
}

int Dumper::wait_for(const std::function<bool()>& done, Nanoseconds patience, bool needs_disk) {
    const arena::Mailbox& mailbox = header_.mailbox;
    const std::uint32_t failures = mailbox.failures;
    std::uint32_t progress = mailbox.progress;
    Nanoseconds deadline = monotonic_now() + patience;
    for (Nanoseconds pause = 50 * kMicrosecond; !done();
         pause = std::min(2 * pause, 5 * kMillisecond)) {
        if (const int result = wake(); result != STEPPROF_OK) {
            report_failure();
            return result;
        }
        if (needs_disk && mailbox.failures != failures) {
            report_failure();
            return STEPPROF_ERROR_WRITE;
        }
        const Nanoseconds now = monotonic_now();
        if (const std::uint32_t latest = mailbox.progress; needs_disk && latest != progress) {
            progress = latest;
            deadline = now + patience;
        } else if (now > deadline) {
            return STEPPROF_ERROR_TIMEOUT;
        }
        static_cast<void>(channel_.wait(pause));
    }
    return STEPPROF_OK;
}

void Dumper::report_failure() {
    if (header_.mailbox.failures == 0) {
        return;
    }
    std::string text;
    for (const auto& letter : header_.mailbox.failure) {
        text += letter.get();
    }
    warnings_.give("failure", text.substr(0, text.find('\0')));
}

} // namespace stepprof::runtime
