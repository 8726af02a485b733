#pragma once

#include "dump/arena/channel.hpp"

#include <optional>
#include <string>

namespace stepprof::cli {

/// Keeps this node's collector alive from before a command starts until after it ends. All the
/// command's processes then share it, and there is someone to ask when they are published.
class CollectorHold {
public:
    /// Throws an Error if the collector cannot be started.
    explicit CollectorHold(const arena::CollectorSettings& settings);

    /// Waits until the processes that have ended are published. Returns the collector's answer, or
    /// nothing if it has gone or is stuck.
    std::optional<std::string> finish();

private:
    std::filesystem::path directory_;
    arena::Channel channel_;
};

} // namespace stepprof::cli
