// Turns the callbacks of OpenMP's tool interface into the bridge's events.
//
// The runtime's arguments to an end are not always those of its begin, and the data that it keeps
// for a tool may be a copy. So each thread has a stack of its own of what it has begun.

#include "libprof/bindings/bridge.hpp"
#include "libprof/runtimes/gomp_binding.hpp"

#include <omp-tools.h>

#include <cerrno>
#include <new>
#include <optional>
#include <utility>
#include <vector>

namespace stepprof::runtimes {
namespace {

using bridge::Construct;

struct Scope {
    Construct construct = Construct::Parallel;
    const void* place = nullptr;
    bridge::Team* opened = nullptr;
    bool joined = false;
    /// For a wait in which the thread is running a task: the one that waits.
    const ompt_data_t* suspended = nullptr;
};

/// It has no destructor, since callbacks come after those have run.
class Scopes {
public:
    /// Null if memory has run out, and then also for the scopes within this one.
    Scope* push(const Scope& scope) noexcept {
        try {
            if (lost_ == 0) {
                stack_ = stack_ != nullptr ? stack_ : new std::vector<Scope>;
                return &stack_->emplace_back(scope);
            }
        } catch (const std::bad_alloc&) {
        }
        ++lost_;
        return nullptr;
    }

    [[nodiscard]] Scope* top() const noexcept {
        return lost_ == 0 && stack_ != nullptr && !stack_->empty() ? &stack_->back() : nullptr;
    }

    std::optional<Scope> pop() noexcept {
        if (const Scope* innermost = top()) {
            const Scope scope = *innermost;
            stack_->pop_back();
            return scope;
        }
        lost_ -= lost_ > 0 ? 1 : 0;
        return std::nullopt;
    }

    void release() noexcept { delete std::exchange(stack_, nullptr); }

private:
    std::vector<Scope>* stack_ = nullptr;
    std::size_t lost_ = 0;
};

constinit thread_local Scopes scopes;

/// The latest request for a lock.
struct Request {
    const void* place;
    Nanoseconds began;
};
constinit thread_local Request request{};

void on_parallel_begin(ompt_data_t* /*task*/, const ompt_frame_t* /*frame*/, ompt_data_t* parallel,
                       unsigned size, int flags, const void* place) noexcept {
    const bool is_league = (static_cast<unsigned>(flags) & ompt_parallel_league) != 0;
    const Scope* outer = scopes.top();
    // Each team of a league starts with a parallel region of the runtime's own.
    const bool is_internal =
        place == nullptr && outer != nullptr && outer->construct == Construct::Teams;
    parallel->ptr = nullptr;
    if (Scope* scope = scopes.push({}); scope != nullptr && !is_internal) {
        parallel->ptr = scope->opened =
            bridge::open_team(is_league ? Construct::Teams : Construct::Parallel, place, size);
    }
}

void on_parallel_end(ompt_data_t* /*parallel*/, ompt_data_t* /*task*/, int /*flags*/,
                     const void* /*place*/) noexcept {
    if (const auto scope = scopes.pop(); scope && scope->opened != nullptr) {
        bridge::close_team(scope->opened);
    }
}

void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t* parallel, ompt_data_t* /*task*/,
                      unsigned /*size*/, unsigned number, int flags) noexcept {
    if (endpoint != ompt_scope_begin) {
        if (const auto scope = scopes.pop(); scope && scope->joined) {
            bridge::leave_team();
        }
        return;
    }
    auto* team = static_cast<bridge::Team*>(parallel != nullptr ? parallel->ptr : nullptr);
    const bool in_league =
        team != nullptr && (static_cast<unsigned>(flags) & ompt_task_initial) != 0;
    const bool is_worker = number > 0 && scopes.top() == nullptr;
    Scope* scope = scopes.push({in_league ? Construct::Teams : Construct::Parallel});
    if (scope != nullptr && is_worker && team != nullptr) {
        scope->joined = true;
        bridge::join_team(*team, number);
    }
}

bool is_wait(Construct construct) {
    return construct != Construct::Parallel && construct != Construct::Teams;
}

/// The barrier at a team's end cannot be told from the others, so a worker parks at them all.
void park_at(const Scope& wait) {
    if (wait.construct == Construct::Barrier) {
        bridge::park();
    }
}

void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t* /*parallel*/,
             ompt_data_t* /*task*/, const void* place) noexcept {
    if (endpoint == ompt_scope_begin) {
        const Construct construct = kind == ompt_sync_region_taskwait    ? Construct::Taskwait
                                    : kind == ompt_sync_region_taskgroup ? Construct::Taskgroup
                                                                         : Construct::Barrier;
        if (const Scope* wait = scopes.push({construct, place})) {
            bridge::begin_construct(construct, place);
            park_at(*wait);
        }
    } else if (const auto wait = scopes.pop(); wait && bridge::unpark()) {
        if (wait->suspended != nullptr) {
            bridge::end_construct(Construct::Task, nullptr);
        }
        bridge::end_construct(wait->construct, wait->place);
    }
}

/// A thread that waits runs tasks meanwhile, and that time is work.
void on_task_switch(ompt_data_t* prior, ompt_task_status_t status, ompt_data_t* next) noexcept {
    Scope* wait = scopes.top();
    if (wait == nullptr || !is_wait(wait->construct) || next == nullptr) {
        return;
    }
    if (wait->suspended == next) {
        wait->suspended = nullptr;
        bridge::end_construct(Construct::Task, nullptr);
        park_at(*wait);
    } else if (wait->suspended == nullptr &&
               (status == ompt_task_switch || status == ompt_task_yield) && bridge::unpark()) {
        wait->suspended = prior;
        bridge::begin_construct(Construct::Task, nullptr);
    }
}

/// Nothing for a lock that may be only tested, and for an atomic update.
std::optional<Construct> construct_that_waits(ompt_mutex_t kind) {
    if (kind == ompt_mutex_critical || kind == ompt_mutex_ordered) {
        return kind == ompt_mutex_critical ? Construct::Critical : Construct::Ordered;
    }
    return std::nullopt;
}

/// LLVM's runtime reports a test as a request, and is silent if it fails. So a wait for a lock is
/// recorded once it is over.
void on_request(ompt_mutex_t kind, unsigned /*hint*/, unsigned /*method*/, ompt_wait_id_t /*lock*/,
                const void* place) noexcept {
    request.place = place;
    if (const auto construct = construct_that_waits(kind)) {
        bridge::begin_construct(*construct, place);
    } else if (kind != ompt_mutex_atomic) {
        request.began = monotonic_now();
    }
}

void on_acquired(ompt_mutex_t kind, ompt_wait_id_t /*lock*/, const void* /*place*/) noexcept {
    if (const auto construct = construct_that_waits(kind)) {
        bridge::end_construct(*construct, request.place);
    } else if (kind != ompt_mutex_atomic) {
        bridge::add_past_construct(Construct::Lock, request.place, request.began);
    }
}

void on_thread_end(ompt_data_t* /*thread*/) noexcept {
    bridge::unpark();
    scopes.release();
}

int initialize(ompt_function_lookup_t lookup, int /*device*/, ompt_data_t* /*tool*/) noexcept {
    const auto set = reinterpret_cast<ompt_set_callback_t>(lookup("ompt_set_callback"));
    if (set == nullptr) {
        return 0;
    }
    const auto follow = [set](ompt_callbacks_t event, auto* callback) {
        set(event, reinterpret_cast<ompt_callback_t>(callback));
    };
    follow(ompt_callback_parallel_begin, on_parallel_begin);
    follow(ompt_callback_parallel_end, on_parallel_end);
    follow(ompt_callback_implicit_task, on_implicit_task);
    follow(ompt_callback_sync_region_wait, on_wait);
    follow(ompt_callback_task_schedule, on_task_switch);
    follow(ompt_callback_mutex_acquire, on_request);
    follow(ompt_callback_mutex_acquired, on_acquired);
    follow(ompt_callback_thread_end, on_thread_end);
    return 1;
}

/// The recording may start before the runtime does, and count the cores.
[[gnu::constructor]] void on_load() {
    undo_gomp_binding();
}

} // namespace
} // namespace stepprof::runtimes

#pragma GCC visibility push(default)
extern "C" {

extern const bool stepprof_has_openmp = true;

/// The runtime calls this as it starts.
ompt_start_tool_result_t* ompt_start_tool(unsigned /*version*/, const char* /*runtime*/) {
    using namespace stepprof;
    static constinit ompt_start_tool_result_t tool{runtimes::initialize, [](ompt_data_t*) {}, {}};
    const int saved_errno = errno;
    runtimes::undo_gomp_binding();
    bridge::introduce_openmp(__builtin_return_address(0));
    errno = saved_errno;
    return bridge::is_asked_for("openmp") ? &tool : nullptr;
}

} // extern "C"
#pragma GCC visibility pop
