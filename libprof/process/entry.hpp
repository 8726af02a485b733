#pragma once

// The way into the runtime for everything but the usual events. It starts the session and admits
// the thread when they are first needed, and keeps the host from noticing either.

#include "libprof/process/session.hpp"

#include <stepprof/stepprof.h>

#include <exception>

namespace stepprof::runtime {

struct ThreadLocals {
    /// Set while events may try the usual path: the thread has been admitted, the clock is the
    /// cycle counter, nothing is delayed, and no Entry is active.
    Recorder* usual;
    /// The same, unless there is a budget for macros, a region that dumps, or a trace. The macros
    /// try this first, and so have no test for any of the three.
    Recorder* plain;
    Thread* thread;
    Thread* parked; ///< Takes the place of `thread` while an OpenMP worker waits at a barrier.
    bool entered;
    /// The filter leaves this rank out, there was no memory for the thread, or it is parked.
    bool refused;
    bool ended; ///< Only destructors are left to run.
};

/// The initial-exec model makes this one load. It has to stay small, since a library that is
/// loaded by dlopen() takes such storage from a reserve of about a kilobyte.
[[gnu::tls_model("initial-exec"),
  gnu::visibility("hidden")]] extern constinit thread_local ThreadLocals locals;

/// These are set before any thread's `usual` is.
[[gnu::visibility("hidden")]] extern constinit arena::CycleClock usual_clock;
[[gnu::visibility("hidden")]] extern constinit const Names* usual_names;
[[gnu::visibility("hidden")]] extern constinit bool macros_have_budget;

/// Gives the process its rank, if no launcher has and nothing has been recorded yet.
void suggest_place(const JobPlace& place) noexcept;

/// Gives an option a value for when its variable has none, if nothing has been recorded yet.
void suggest_option(std::string_view name, std::string_view value) noexcept;

/// Whether the variable of a flag is on, and the program is no shell or launcher.
bool is_asked_for(std::string_view option) noexcept;

/// Whether this very process has a session, as a new child has not. It makes a system call.
bool is_recording() noexcept;

/// This process's, or else that of the parent which has forked it. Null if there has been none.
const Session* latest_session() noexcept;

/// What an action may use.
class Entry {
public:
    /// Runs `action(entry)` and returns its STEPPROF_* code, or the code that says why it was not
    /// run. errno survives, no exception escapes, and the thread cannot be cancelled meanwhile. An
    /// event in a signal handler that interrupts stepprof is ignored.
    template <class Action>
    [[gnu::always_inline]] static int run(Action&& action) noexcept {
        if (is_switched_off()) {
            return STEPPROF_OK;
        }
        if (locals.entered || (locals.thread != nullptr && locals.thread->recorder.is_busy())) {
            if (locals.thread != nullptr) {
                locals.thread->recorder.ignore_event();
            }
            return STEPPROF_ERROR_BUSY;
        }
        Entry entry;
        try {
            if (entry.open_session()) {
                return action(entry);
            }
        } catch (const std::exception& error) {
            entry.report(error);
        }
        return is_switched_off() ? STEPPROF_OK : STEPPROF_ERROR_UNAVAILABLE;
    }

    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;

    [[nodiscard]] Session& session() const noexcept { return *session_; }

    /// The calling thread, admitted if need be. Null if it cannot be.
    [[nodiscard]] Thread* thread(Admission admission = Admission::Full) const;

private:
    Entry() noexcept;
    ~Entry();

    static bool is_switched_off() noexcept;
    bool open_session();
    void report(const std::exception& error) const noexcept;

    int saved_errno_;
    int cancel_state_ = 0;
    Session* session_ = nullptr;
};

} // namespace stepprof::runtime
