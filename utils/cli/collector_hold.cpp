#include "utils/cli/collector_hold.hpp"

#include "utils/base/host.hpp"

#include <sys/wait.h>

namespace stepprof::cli {
namespace {

/// How long we wait for a collector that adds no file to the run.
constexpr Nanoseconds kPatience = 30 * kSecond;

/// A collector that has hung up by exiting is gone within moments. One that still has other clients
/// is left to them.
void reap_collector() {
    const Nanoseconds deadline = monotonic_now() + 50 * kMillisecond;
    while (waitpid(-1, nullptr, WNOHANG) >= 0 && monotonic_now() < deadline) {
        nap(100 * kMicrosecond);
    }
}

} // namespace

CollectorHold::CollectorHold(const arena::CollectorSettings& settings)
    : directory_{settings.run.path}, channel_{settings,
                                              helper_path(STEPPROF_BIN_TO_HELPERS,
                                                          arena::kCollectorProgram),
                                              arena::Adoption::ByCaller} {
    static_cast<void>(channel_.send(arena::Request::Hold)); // finish() tells if it has gone.
}

std::optional<std::string> CollectorHold::finish() {
    if (channel_.send(arena::Request::Finish) != arena::Channel::State::Open) {
        return std::nullopt;
    }
    std::error_code ignored;
    auto changed = std::filesystem::last_write_time(directory_, ignored);
    while (channel_.wait(kPatience) == arena::Channel::State::Open) {
        const auto latest = std::filesystem::last_write_time(directory_, ignored);
        if (std::exchange(changed, latest) == latest) {
            break;
        }
    }
    reap_collector();
    return channel_.answer();
}

} // namespace stepprof::cli
