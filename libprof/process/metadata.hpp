#pragma once

#include "libprof/process/warnings.hpp"

#include <map>
#include <mutex>
#include <string>

namespace stepprof::runtime {

/// The keys and values with which the application describes its run. Thread-safe.
class Metadata {
public:
    Metadata(const arena::Heap& heap, Names& names, Warnings& warnings) noexcept
        : room_{heap.capacity() / 8}, names_{names}, warnings_{warnings} {}

    /// Gives a warning if there is no room for it.
    void set(std::string_view key, std::string_view value);

private:
    /// The journal only grows, and a value that keeps changing must not crowd out the call trees.
    std::size_t room_;
    Names& names_;
    Warnings& warnings_;
    std::mutex mutex_;
    std::map<std::string, std::string, std::less<>> latest_;
    std::size_t bytes_ = 0;
};

} // namespace stepprof::runtime
