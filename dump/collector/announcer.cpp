#include "dump/collector/announcer.hpp"

#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include <fcntl.h>
#include <poll.h>

namespace stepprof::collector {

void Announcer::add(Rank rank, const std::string& text, const Descriptor& stream, Nanoseconds now) {
    if (known_.insert(text).second) {
        waiting_.push_back({text, Descriptor{fcntl(stream.get(), F_DUPFD_CLOEXEC, 0)}, {}});
    }
    for (Waiting& warning : waiting_) {
        if (warning.text == text) {
            warning.ranks.insert(rank);
            warning.deadline = now + kGrace;
        }
    }
}

Nanoseconds Announcer::announce(Nanoseconds now, std::int64_t ranks) {
    Nanoseconds next = kNever;
    waiting_.remove_if([&](const Waiting& warning) {
        if (now < warning.deadline && std::ssize(warning.ranks) < ranks) {
            next = std::min(next, warning.deadline);
            return false;
        }
        print(warning);
        return true;
    });
    return next;
}

void Announcer::print(const Waiting& warning) const {
    const std::string who = warning.ranks.size() == 1
                                ? fmt::format("rank {}", *warning.ranks.begin())
                                : fmt::format("{} ranks on {}", warning.ranks.size(), node_);
    // A pipe that is ready takes this much without blocking. The run has the warning in any case.
    const std::string line =
        fmt::format("stepprof: {}: {}", who, printable(warning.text)).substr(0, PIPE_BUF - 1);
    constexpr int patience_ms = 100;
    if (pollfd stream{warning.stream.get(), POLLOUT, 0}; poll(&stream, 1, patience_ms) > 0) {
        write_all(stream.fd, line + "\n");
    }
}

} // namespace stepprof::collector
