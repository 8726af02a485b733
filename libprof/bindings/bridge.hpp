#pragma once

// What the library offers to the wrappers and bindings that are libraries of their own. It is no
// public interface: exports.map gives it a version that only those of this release ask for.

#include "utils/base/category.hpp"
#include "utils/base/time.hpp"
#include "utils/base/traffic.hpp"

#include <atomic>

#pragma GCC visibility push(default)

namespace stepprof::bridge {

/// A function that is wrapped.
struct Routine {
    const char* name;
    Category category;
    std::atomic<std::uint32_t> region{0}; ///< The library's note of what the name resolved to.
};

/// Returns false if the call is not recorded. Otherwise end_call() has to follow.
bool begin_call(Routine& routine) noexcept;

/// The same for a call that began `ago`, where that is before the process's first event.
bool begin_past_call(Routine& routine, Nanoseconds ago) noexcept;

/// Counts a message of the call that is under way. `peer` is a world rank.
void add_message(Direction direction, Rank peer, std::int64_t bytes) noexcept;

/// `caller` is the call's return address. `bytes` may be kNoSize.
void end_call(const Routine& routine, const void* caller, std::int64_t bytes) noexcept;

/// add_message() and end_call() at the cost of one, for a call that has passed just that message.
void end_call(const Routine& routine, const void* caller, Direction direction, Rank peer,
              std::int64_t bytes) noexcept;

/// Gives the process its rank, if no launcher has and nothing has been recorded yet.
void suggest_place(const JobPlace& place) noexcept;

/// Gives a recording option, such as "output", a value for when its variable has none. It counts if
/// nothing has been recorded yet.
void suggest_option(const char* name, const char* value) noexcept;

// The rest is for a process that is being recorded.

/// The texts last as long as the process.
struct Whereabouts {
    const char* run_directory = "";
    const char* node = "";
    JobPlace place; ///< Under which it is recorded.
    bool on_the_only_node = true;
};

Whereabouts whereabouts() noexcept;

/// How far this node's real-time clock is ahead of the first node's, give or take `error`.
void set_clock_offset(Nanoseconds ahead, Nanoseconds error) noexcept;

void warn(const char* message) noexcept;

} // namespace stepprof::bridge

#pragma GCC visibility pop
