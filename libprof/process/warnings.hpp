#pragma once

#include "libprof/core/names.hpp"
#include "libprof/core/recorder.hpp"

#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace stepprof::runtime {

/// Prints "stepprof: `message`" on standard error, without raising a signal if that is closed.
void tell_user(std::string_view message);

/// Gives each warning once, on standard error and in the run. Thread-safe.
class Warnings {
public:
    explicit Warnings(Names& names) noexcept : names_{names} {}

    /// Does nothing if there has been a warning on the same `topic`.
    void give(const std::string& topic, const std::string& message);
    void give(const std::string& message) { give(message, message); }

    /// For an event on `region`, or for the end of the thread if that is None.
    void explain(const Mishap& mishap, NameId region, std::uint32_t thread);

private:
    bool is_new(const std::string& topic);
    bool first_about(NameId region);
    [[nodiscard]] std::string name(NameId region) const;

    Names& names_;
    std::mutex mutex_;
    std::set<std::string> topics_;
    std::set<NameId> regions_;
};

} // namespace stepprof::runtime
