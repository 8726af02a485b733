#pragma once

#include "dump/arena/channel.hpp"
#include "libprof/core/names.hpp"
#include "libprof/core/recorder.hpp"

#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace stepprof::runtime {

/// Prints "stepprof: `message`" on standard error, without raising a signal if that is closed.
void tell_user(std::string_view message);

/// The same, unless another process of the job on this machine has said it. It is for ranks that
/// have no collector to speak for them.
void tell_user_once_per_machine(const std::string& message);

/// Gives each warning once, on standard error and in the run. Thread-safe.
class Warnings {
public:
    /// With `shared`, the collector does the printing, once for all the ranks of the node.
    Warnings(Names& names, bool shared) noexcept : names_{names}, shared_{shared} {}

    /// For when the collector has the arena, and so can read the warnings.
    void connect(const arena::Channel& channel);

    /// For a warning about the collector itself, which cannot be relied on to print it.
    void give_directly(const std::string& message);

    /// Does nothing if there has been a warning on the same `topic`.
    void give(const std::string& topic, const std::string& message);
    void give(const std::string& message) { give(message, message); }

    /// For an event on `region`, or for the end of the thread if that is None.
    void explain(const Mishap& mishap, NameId region, std::uint32_t thread);

private:
    bool is_new(const std::string& topic);
    bool first_about(NameId region);
    [[nodiscard]] std::string name(NameId region) const;

    [[nodiscard]] bool pass_on() const;

    Names& names_;
    bool shared_;
    const arena::Channel* channel_ = nullptr;
    std::mutex mutex_;
    std::set<std::string> topics_;
    std::set<NameId> regions_;
};

} // namespace stepprof::runtime
