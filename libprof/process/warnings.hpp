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
/// It does not call malloc().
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

    /// Does nothing if there has been a warning on the same `topic`. It does not call malloc(), so
    /// a fault that is found in a signal handler can be reported there.
    void give(std::string_view topic, std::string_view message);
    void give(std::string_view message) { give(message, message); }

    /// For the file system's: one for each cause, whichever file it has struck.
    void give_failure(std::string_view message) {
        give(message.substr(message.rfind(':') + 1), message);
    }

    [[nodiscard]] std::size_t count() {
        const std::scoped_lock lock{mutex_};
        return topic_count_;
    }

    /// For an event on `region`, or for the end of the thread if that is None.
    void explain(const Mishap& mishap, NameId region, std::uint32_t thread);

private:
    bool is_new(std::string_view topic);
    bool first_about(NameId region);
    [[nodiscard]] std::string name(NameId region) const;

    [[nodiscard]] bool pass_on() const;

    Names& names_;
    bool shared_;
    const arena::Channel* channel_ = nullptr;
    std::mutex mutex_;
    std::array<std::uint64_t, 256> topics_{}; ///< Checksums. Further topics get no warning.
    std::size_t topic_count_ = 0;
    std::set<NameId> regions_;
};

} // namespace stepprof::runtime
