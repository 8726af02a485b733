#pragma once

#include "analysis/viewer/live_data.hpp"
#include "analysis/viewer/server.hpp"

namespace stepprof::viewer {

/// What `view --serve` answers. Loopback is open to every user of a machine, so all is under a
/// secret path; and a web page can point its own name at loopback, so the Host has to be local.
class Site {
public:
    /// Throws an Error if the system has no randomness for the secret.
    explicit Site(LiveData& data);

    /// Where the page is, as in "/3f9a.../".
    [[nodiscard]] const std::string& root() const { return root_; }

    /// Thread-safe.
    [[nodiscard]] Response answer(const Request& request) const;

private:
    LiveData& data_;
    std::string root_;
};

} // namespace stepprof::viewer
