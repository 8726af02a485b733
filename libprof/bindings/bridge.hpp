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

/// Whether the process has a trace. It is settled before any call is recorded.
extern constinit std::atomic<bool> tracing;

/// Adds to the trace of the call that is under way.
void trace(const TracedTransfer& transfer) noexcept;

/// When the call that is under way began, for TracedTransfer::posted.
Nanoseconds start_of_call() noexcept;

/// Gives the process its rank, if no launcher has and nothing has been recorded yet.
void suggest_place(const JobPlace& place) noexcept;

/// Gives a recording option, such as "output", a value for when its variable has none. It counts if
/// nothing has been recorded yet.
void suggest_option(const char* name, const char* value) noexcept;

/// Whether the variable of a flag, such as "io", is on, and the program is no shell or launcher.
bool is_asked_for(const char* option) noexcept;

// The C library's routines can be called from anywhere: within malloc(), the loader or a signal
// handler. So their events never start the recording, call malloc() or wait for the loader.

struct LibcRoutine {
    std::atomic<std::uint32_t> region{0};
    std::atomic<std::uint32_t> bytes{0}; ///< The value that its sizes are added to.
};

/// For when a library is loaded. It starts the recording. No call is recorded before this.
void prepare(LibcRoutine& routine, const char* name, Category category) noexcept;

/// Returns false if the call is not recorded. Otherwise end_libc_call() has to follow.
bool begin_libc_call(const LibcRoutine& routine, const void* caller, bool moves_data) noexcept;

/// `bytes` is negative if the call has failed, or moves no data.
void end_libc_call(const LibcRoutine& routine, std::int64_t bytes) noexcept;

// OpenMP's constructs are named by the address that their call into the runtime returns to. Where
// that is null or in the runtime itself, they take the place of their team.

enum class Construct {
    Parallel,
    Teams,
    Barrier,
    Taskwait,
    Taskgroup,
    Critical,
    Ordered,
    Lock,
    Task
};

class Team;

/// For when the OpenMP runtime starts. `code` is any address in it.
void introduce_openmp(const void* code) noexcept;

/// For the destructor of a preloaded library, which runs before that of the OpenMP runtime.
void take_leave_of_openmp() noexcept;

/// Begins the construct on a team's primary thread. `size` may be more than the team gets. Returns
/// null if it is not recorded, and otherwise close_team() has to follow.
Team* open_team(Construct construct, const void* place, unsigned size) noexcept;

/// Ends the construct on the primary thread, and on the workers that are parked.
void close_team(Team* team) noexcept;

/// For each further thread of the team, whose `number` is from 1.
void join_team(Team& team, unsigned number) noexcept;
void leave_team() noexcept;

/// For a thread that waits at a barrier. If it is a worker, it records nothing until unpark().
void park() noexcept;

/// Returns false if close_team() has ended the thread's constructs meanwhile.
bool unpark() noexcept;

void begin_construct(Construct construct, const void* place) noexcept;
void end_construct(Construct construct, const void* place) noexcept;

/// Both in one, for a construct that has had no event inside it. `began` is on CLOCK_MONOTONIC.
void add_past_construct(Construct construct, const void* place, Nanoseconds began) noexcept;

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
