#pragma once

#include "analysis/viewer/figures.hpp"

#include <chrono>
#include <mutex>

namespace stepprof::viewer {

/// A page's data, made again when it is asked for and the runs have changed. Thread-safe.
class LiveData {
public:
    using Open = std::function<std::vector<Operand>()>;
    using Make = std::function<std::string(const std::vector<Operand>&)>;

    /// Throws what `open` throws, and what `make` throws unless a run is still going: that one may
    /// merely have published nothing yet.
    LiveData(Open open, Make make);

    /// A JSON object with `version`, `running`, `problem` and `page`. The page is null for a client
    /// that has this version already.
    std::string update_since(std::string_view version);

private:
    void refresh();

    Open open_;
    Make make_;
    std::mutex mutex_;
    std::string fingerprint_; ///< Of the files that were last read.
    std::chrono::steady_clock::time_point rested_;
    std::int64_t version_ = 0;
    bool running_ = false;
    std::optional<std::string> problem_;
    std::string page_ = "null";
};

} // namespace stepprof::viewer
