#include "libprof/process/warnings.hpp"

#include "utils/base/file.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <csignal>

#include <unistd.h>

namespace stepprof::runtime {
namespace {

constexpr std::size_t kMostRegionsWarnedOf = 32;

} // namespace

void tell_user(std::string_view message) {
    // It may be about running out of memory, in which case the start of it has to do.
    static constexpr std::string_view prefix = "stepprof: ";
    constexpr std::size_t most_on_stack = 200;
    constexpr auto size_for = [](std::size_t bytes) {
        return prefix.size() + kMostPrintedPerByte * bytes + 1;
    };
    std::array<char, size_for(most_on_stack)> on_stack{};
    const auto mapped = arena::Mapping::zeros(size_for(message.size()));
    char* start = mapped ? mapped.as<char>() : on_stack.data();
    char* end = write_printable(mapped ? message : message.substr(0, most_on_stack),
                                std::copy(prefix.begin(), prefix.end(), start));
    *end++ = '\n';
    const std::string_view line{start, end};

    sigset_t fatal;
    sigset_t before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    if (!write_all(STDERR_FILENO, line) && (errno == EPIPE || errno == EFBIG)) {
        const timespec no_wait{};
        sigtimedwait(&fatal, nullptr, &no_wait);
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

[[gnu::noinline]] void tell_user_once_per_machine(const std::string& message) {
    const auto job = job_key();
    if (!job || arena::is_first_to_claim(job->text + message)) {
        tell_user(message);
    }
}

bool Warnings::is_new(std::string_view topic) {
    const std::uint64_t sum = arena::checksum(topic.data(), topic.size());
    const std::scoped_lock lock{mutex_};
    const auto known = std::span{topics_}.first(topic_count_);
    if (known.size() == topics_.size() ||
        std::find(known.begin(), known.end(), sum) != known.end()) {
        return false;
    }
    topics_[topic_count_++] = sum;
    return true;
}

bool Warnings::first_about(NameId region) {
    const std::scoped_lock lock{mutex_};
    return regions_.size() < kMostRegionsWarnedOf && regions_.insert(region).second;
}

std::string Warnings::name(NameId region) const {
    const std::string_view text = names_.text(region);
    return quote(text.substr(0, text.find('\0')));
}

void Warnings::connect(const arena::Channel& channel) {
    channel_ = &channel;
    if (shared_ && topic_count_ > 0) {
        static_cast<void>(pass_on());
    }
}

bool Warnings::pass_on() const {
    const std::array stream{STDERR_FILENO};
    return channel_ == nullptr ||
           channel_->send(arena::Request::Warn, stream) == arena::Channel::State::Open;
}

void Warnings::give(std::string_view topic, std::string_view message) {
    if (is_new(topic)) {
        const bool stored = names_.note(EntryKind::Warning, message);
        if (!stored || !shared_ || !pass_on()) {
            tell_user(message);
        }
    }
}

void Warnings::give_directly(const std::string& message) {
    if (is_new(message)) {
        names_.note(EntryKind::Warning, message);
        tell_user_once_per_machine(message);
    }
}

[[gnu::noinline]] void Warnings::explain(const Mishap& mishap, NameId region,
                                         std::uint32_t thread) {
    const auto on_thread = [thread] { return " on thread " + std::to_string(thread); };
    switch (mishap.kind) {
    case Mishap::Kind::None:
        break;
    case Mishap::Kind::TooDeep:
        if (first_about(NameId::None)) {
            give("regions are nested over " + std::to_string(kMaxDepth) + " deep at " +
                 name(region) + "; deeper calls are counted, and their time stays at that depth");
        }
        break;
    case Mishap::Kind::NoRoom:
        give("no room", "there is no room for more call paths, values or messages; further calls "
                        "on new paths are counted under (overflow)");
        break;
    case Mishap::Kind::NotOpen:
        if (first_about(region)) {
            give("the end of " + name(region) + on_thread() +
                 " is ignored, since it is not open there; a region must end once, on the thread "
                 "that "
                 "began it");
        }
        break;
    case Mishap::Kind::LeftOpen:
        // This also keeps quiet about the inner region's own end, if that comes later.
        if (first_about(mishap.inner)) {
            give(name(mishap.inner) + " was still open" + on_thread() + " when " +
                 (region == NameId::None ? "the thread" : name(region)) +
                 " ended, so it was ended too");
        }
        break;
    }
}

} // namespace stepprof::runtime
