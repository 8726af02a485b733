// The life cycle of the process and its threads: load, first event, fork, thread end and exit.

#include "libprof/process/entry.hpp"

#include "libprof/process/openmp.hpp"
#include "utils/base/host.hpp"
#include "utils/base/job.hpp"
#include "utils/base/parse.hpp"

#include <new>

#include <pthread.h>
#include <unistd.h>

/// Under `stepprof run` this library may be loaded only at the first MPI call. The one that is
/// preloaded tells when the process began, on CLOCK_MONOTONIC.
extern "C" [[gnu::weak, gnu::visibility("default")]] stepprof::Nanoseconds stepprof_preloaded_at;

namespace stepprof::runtime {

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadLocals locals{};
constinit arena::CycleClock usual_clock{};
constinit const Names* usual_names = nullptr;
constinit bool macros_have_budget = false;

namespace {

enum class Stage { Unstarted, Recording, SwitchedOff, Over };

/// Nothing here has a constructor or destructor that runs, so it is valid for events in other
/// libraries' constructors and destructors.
struct Process {
    std::mutex starting;
    std::atomic<Stage> stage{Stage::Unstarted};
    Session* session = nullptr; ///< Valid from the Recording stage.
    Origin origin;
    pid_t pid = 0;
    /// As entries of an environment. It is made when it is first needed, and never destroyed.
    std::vector<std::string>* suggestions = nullptr;
    bool has_hooks = false;
    pthread_key_t thread_key = 0;

    /// In a forked child that has not recorded yet: whose open regions it takes over when it does.
    const Thread* forking_thread = nullptr;
};
constinit Process process;

void on_thread_end(void* /*thread*/) {
    locals.ended = true;
    Entry::run([](const Entry& entry) {
        if (Thread* thread = std::exchange(locals.thread, nullptr)) {
            const std::uint32_t number = thread->number;
            const Mishap mishap = entry.session().threads().retire_caller(*thread);
            entry.session().warnings().explain(mishap, NameId::None, number);
        }
        return STEPPROF_OK;
    });
}

/// Most children go straight to exec(), so this only makes sure that the parent's arena is never
/// written to. A child that does record starts a session of its own, in the same run.
void on_fork_in_child() {
    new (&process.starting) std::mutex;
    process.origin.began = monotonic_now();
    process.origin.forked = true;
    if (process.stage == Stage::Recording) {
        process.session->let_go();
        process.origin.parent = process.session;
        process.forking_thread = locals.thread;
        process.stage = Stage::Unstarted;
        pthread_setspecific(process.thread_key, nullptr);
    }
    locals = {};
}

/// At load, unless another library's constructor has an event before that.
void note_beginning() {
    Origin& origin = process.origin;
    if (origin.founder == 0) {
        const Nanoseconds now = monotonic_now();
        origin.began = &stepprof_preloaded_at != nullptr && stepprof_preloaded_at > 0
                           ? stepprof_preloaded_at
                           : now;
        origin.founder = getpid();
        origin.founded_unix = unix_now() - (now - origin.began);
    }
}

/// The variables come last, and so replace what has been suggested.
RecordingOptions read_options(std::vector<std::string>& problems) {
    std::vector<const char*> entries;
    if (process.suggestions != nullptr) {
        for (const std::string& suggestion : *process.suggestions) {
            entries.push_back(suggestion.c_str());
        }
    }
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        entries.push_back(*entry);
    }
    entries.push_back(nullptr);
    return read_recording_options(entries.data(), problems);
}

void check_preloads(const RecordingOptions& options, std::vector<std::string>& problems) {
    const auto check = [&problems](const std::string& option, bool wanted, const bool* library) {
        if (wanted && library == nullptr) {
            problems.push_back(variable_of_option(option) +
                               " needs the library that `stepprof run --" + option +
                               "` puts in LD_PRELOAD");
        }
    };
    check("openmp", options.openmp, &stepprof_has_openmp);
    check("io", options.io, &stepprof_has_io);
    check("locks", options.locks, &stepprof_has_locks);
}

[[gnu::noinline]] void start_session() {
    std::vector<std::string> problems;
    const Session* parent = process.origin.parent;
    RecordingOptions options = parent != nullptr ? parent->options() : read_options(problems);
    if (!options.enabled) {
        process.stage = Stage::SwitchedOff;
        return;
    }
    if (!std::exchange(process.has_hooks, true) &&
        pthread_key_create(&process.thread_key, on_thread_end) != 0) {
        throw Error{"the application has used up the thread-specific keys"};
    }
    if (parent == nullptr) {
        check_preloads(options, problems);
    }
    note_beginning();
    process.session = new Session{std::move(options), process.origin};
    process.pid = getpid();
    usual_clock = process.session->clock().cycles;
    usual_names = &process.session->names();
    macros_have_budget = process.session->budgets_macros();
    for (const std::string& problem : problems) {
        process.session->warnings().give(problem + "; it is ignored");
    }
    process.stage = Stage::Recording;
}

[[gnu::constructor]] void on_load() {
    note_beginning();
    pthread_atfork(nullptr, nullptr, on_fork_in_child);
    // Such a process has to meet its collector without waiting for an event.
    if (is_asked_for("sample")) {
        Entry::run([](const Entry& /*entry*/) { return STEPPROF_OK; });
    }
}

/// The loader runs this after the exit handlers and destructors of everything that uses us.
[[gnu::destructor]] void on_exit() {
    // The pid differs in a child that was made without fork(), and so still shares the arena.
    if (is_recording()) {
        // exit() in a signal handler may have interrupted us. That call will never resume, and
        // may hold a lock.
        const bool interrupted = std::exchange(locals.entered, false) ||
                                 (locals.thread != nullptr && locals.thread->recorder.is_busy());
        if (interrupted && locals.thread != nullptr) {
            std::exchange(locals.thread, nullptr)->recorder.abandon();
        }
        Entry::run([interrupted](const Entry& entry) {
            if (locals.thread != nullptr) {
                locals.thread->recorder.catch_up();
            }
            if (!interrupted) {
                entry.session().take_stock();
            }
            entry.session().dumper().finish();
            return STEPPROF_OK;
        });
    }
    if (process.stage != Stage::SwitchedOff) {
        process.stage = Stage::Over;
    }
}

} // namespace

void suggest_place(const JobPlace& place) noexcept {
    const std::scoped_lock lock{process.starting};
    process.origin.place = place;
}

void suggest_option(std::string_view name, std::string_view value) noexcept {
    const std::scoped_lock lock{process.starting};
    try {
        if (process.suggestions == nullptr) {
            process.suggestions = new std::vector<std::string>;
        }
        process.suggestions->push_back(variable_of_option(name).append("=").append(value));
    } catch (const std::bad_alloc&) {
        // The option keeps its default.
    }
}

bool is_asked_for(std::string_view option) noexcept {
    try {
        return parse_switch(variable(variable_of_option(option)).value_or("0")) &&
               !only_starts_others(program_invocation_short_name);
    } catch (const std::exception&) {
        return false; // If the process records, it is told of the bad value then.
    }
}

bool is_recording() noexcept {
    return process.stage == Stage::Recording && process.pid == getpid();
}

const Session* latest_session() noexcept {
    return process.session;
}

Entry::Entry() noexcept : saved_errno_{errno} {
    locals.entered = true;
    locals.usual = locals.plain = nullptr;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
}

Entry::~Entry() {
    pthread_setcancelstate(cancel_state_, nullptr);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (locals.thread != nullptr && usual_clock.scale != 0 && !process.session->has_delays()) {
        locals.usual = &locals.thread->recorder;
        if (!macros_have_budget && process.session->options().dump_after.empty() &&
            !locals.usual->is_tracing()) {
            locals.plain = locals.usual;
        }
    }
    locals.entered = false;
    errno = saved_errno_;
}

bool Entry::is_switched_off() noexcept {
    return process.stage.load(std::memory_order_relaxed) == Stage::SwitchedOff;
}

bool Entry::open_session() {
    if (process.stage == Stage::Unstarted) {
        const std::scoped_lock lock{process.starting};
        try {
            if (process.stage == Stage::Unstarted) {
                start_session();
            }
        } catch (const std::exception& error) {
            process.stage = Stage::Over;
            tell_user_once_per_machine(std::string{error.what()} +
                                       "; this process is not recorded");
        }
    }
    session_ = process.stage == Stage::Recording ? process.session : nullptr;
    return session_ != nullptr;
}

Thread* Entry::thread(Admission admission) const {
    if (locals.thread == nullptr && !locals.refused) {
        locals.refused = true;
        if (!session_->keeps_rank()) {
            return nullptr;
        }
        locals.thread = &session_->threads().admit_caller(admission);
        locals.refused = false;
        pthread_setspecific(process.thread_key, locals.thread);
        if (locals.thread->number == 0 && process.forking_thread != nullptr) {
            const Thread* forking = std::exchange(process.forking_thread, nullptr);
            locals.thread->recorder.inherit_open_regions(forking->recorder);
        }
    } else if (locals.thread != nullptr && locals.thread->admission < admission) {
        session_->threads().complete_admission(*locals.thread);
    }
    return locals.thread;
}

[[gnu::noinline]] void Entry::report(const std::exception& error) const noexcept {
    try {
        if (session_ != nullptr) {
            session_->warnings().give(std::string{"some events are not recorded: "} + error.what());
        }
    } catch (const std::exception&) {
        // There is not even memory for a message.
    }
}

} // namespace stepprof::runtime
