// Starting and stopping timers.
//
// Each thread keeps its own stack of them beside the runtime's. It holds those that started while
// they were disabled too, so a stop does what suits its start, whatever has been switched since.

#include "libprof/tau/stack.hpp"

#include "libprof/tau/groups.hpp"
#include "libprof/tau/guard.hpp"
#include "libprof/tau/timer.hpp"
#include "utils/base/limits.hpp"

#include <stepprof/tau/stepprof_tau_calls.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <utility>

#include <pthread.h>

namespace stepprof::tau {
namespace {

struct Frame {
    const Timer* timer;    ///< What stops it.
    const Timer* recorded; ///< Whose region it has begun, or null.
    std::uint32_t region;
};

// NOLINTNEXTLINE(*-member-init): the frames take no memory until they are used
struct Stack {
    std::size_t depth = 0;
    /// Timers that have found the stack full. They go straight to the runtime, which only counts
    /// at such a depth.
    std::size_t excess = 0;
    std::unordered_map<const Timer*, long> iterations;
    std::array<Frame, 4 * kMaxDepth> frames;

    std::span<Frame> open() noexcept { return {frames.data(), depth}; }
};

[[gnu::tls_model("initial-exec")]] constinit thread_local Stack* own_stack = nullptr;

pthread_key_t stack_key;
bool has_stack_key = false;

void make_stack_key() {
    has_stack_key = pthread_key_create(&stack_key, [](void* stack) {
                        own_stack = nullptr;
                        delete static_cast<Stack*>(stack);
                    }) == 0;
}

/// A key's destructor runs after those of thread_local objects, which may still use timers.
[[gnu::noinline]] Stack* make_stack() noexcept {
    guarded([] {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, make_stack_key);
        own_stack = new Stack; // NOLINT(bugprone-unhandled-exception-at-new): it is guarded
        if (has_stack_key) {
            pthread_setspecific(stack_key, own_stack);
        }
    });
    return own_stack;
}

[[gnu::always_inline]] inline Stack* stack_of_thread() noexcept {
    return own_stack != nullptr ? own_stack : make_stack();
}

[[gnu::always_inline]] inline void start(Stack& stack, const Timer& timer, Timer& shown) noexcept {
    const bool enabled = is_enabled(timer.group.load(std::memory_order_relaxed));
    if (stack.depth == stack.frames.size()) [[unlikely]] {
        ++stack.excess;
        if (enabled) {
            stepprof_begin(timer.name.c_str());
        }
        return;
    }
    // A signal handler that starts a timer from here on uses the next frame.
    Frame& frame = stack.frames[stack.depth++];
    std::atomic_signal_fence(std::memory_order_seq_cst);
    frame.timer = &timer;
    frame.recorded = enabled ? &shown : nullptr;
    if (enabled) [[likely]] {
        frame.region = stepprof_site_begin(&shown.site, shown.name.c_str());
    }
}

[[gnu::always_inline]] inline void stop_innermost(Stack& stack) noexcept {
    const Frame frame = stack.frames[stack.depth - 1];
    std::atomic_signal_fence(std::memory_order_seq_cst);
    --stack.depth;
    if (frame.recorded != nullptr) [[likely]] {
        stepprof_scope_end(frame.region);
    }
}

/// Leaves it to the runtime, which warns unless the region has been begun through its own API.
void end_by_name(const Timer& timer) noexcept {
    if (is_enabled(timer.group)) {
        stepprof_end(timer.name.c_str());
    }
}

/// Returns false if the timer is not open.
[[gnu::noinline]] bool stop_in_general(Stack& stack, const Timer* timer) noexcept {
    if (stack.excess > 0) {
        --stack.excess;
        end_by_name(*timer);
        return true;
    }
    const std::span<Frame> open = stack.open();
    const auto found = std::find_if(open.rbegin(), open.rend(), [timer](const Frame& frame) {
        return frame.timer == timer || frame.recorded == timer;
    });
    if (found == open.rend()) {
        return false;
    }
    if (found->recorded != nullptr) {
        // The runtime ends those inside it as well, and warns of that.
        stack.depth = static_cast<std::size_t>(open.rend() - found);
    } else {
        std::rotate(open.rbegin(), found, found + 1);
    }
    stop_innermost(stack);
    return true;
}

[[gnu::always_inline]] inline bool stop(const Timer* timer) noexcept {
    Stack* stack = own_stack;
    if (stack == nullptr || stack->depth == 0) [[unlikely]] {
        return false;
    }
    if (stack->excess > 0 || stack->frames[stack->depth - 1].timer != timer) [[unlikely]] {
        return stop_in_general(*stack, timer);
    }
    stop_innermost(*stack);
    return true;
}

} // namespace

std::string in_context(std::string name) {
    std::string_view separator = " : ";
    for (const Frame& frame : own_stack != nullptr ? own_stack->open() : std::span<Frame>{}) {
        if (frame.recorded != nullptr) {
            name.append(std::exchange(separator, " => ")).append(frame.recorded->name);
        }
    }
    return name;
}

} // namespace stepprof::tau

using namespace stepprof::tau;

void* stepprof_tau_start(void* timer) noexcept {
    Stack* stack = stack_of_thread();
    if (timer != nullptr && stack != nullptr) [[likely]] {
        const Timer& started = *static_cast<Timer*>(timer);
        start(*stack, started, *started.shown.load(std::memory_order_acquire));
    }
    return timer;
}

void stepprof_tau_stop(void* timer) noexcept {
    if (timer != nullptr && !stop(static_cast<Timer*>(timer))) [[unlikely]] {
        end_by_name(*static_cast<Timer*>(timer));
    }
}

void stepprof_tau_leave(void* timer) noexcept {
    if (timer != nullptr) [[likely]] {
        stop(static_cast<Timer*>(timer));
    }
}

void Tau_start(const char* name) {
    guarded([name] { stepprof_tau_start(&timer_named(text_of(name))); });
}

void Tau_stop(const char* name) {
    guarded([name] { stepprof_tau_stop(&timer_named(text_of(name))); });
}

void stepprof_tau_start_iteration(const char* name) noexcept {
    guarded([name] {
        if (Stack* stack = stack_of_thread()) {
            const Timer& timer = timer_named(text_of(name));
            start(*stack, timer, timer_named(numbered(timer.name, stack->iterations[&timer]++)));
        }
    });
}

void stepprof_tau_stop_innermost() noexcept {
    Stack* stack = own_stack;
    if (stack == nullptr || stack->depth == 0) {
        stepprof::bridge::warn("TAU_GLOBAL_TIMER_STOP is ignored where no timer is open");
    } else if (stack->excess > 0) {
        --stack->excess; // Its name is not known, so it ends with the timer round it.
    } else {
        stop_innermost(*stack);
    }
}

void stepprof_tau_stop_all() noexcept {
    // The frames stay, so that the stops that the program still comes to find them.
    const std::span<Frame> open = own_stack != nullptr ? own_stack->open() : std::span<Frame>{};
    std::for_each(open.rbegin(), open.rend(), [](Frame& frame) {
        if (std::exchange(frame.recorded, nullptr) != nullptr) {
            stepprof_scope_end(frame.region);
        }
    });
}
