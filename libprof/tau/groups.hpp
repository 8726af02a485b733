#pragma once

// Which timers are enabled. It is the same for all threads.

#include <stepprof/tau/stepprof_tau_groups.h>

#include <atomic>

namespace stepprof::tau {

[[gnu::visibility("hidden")]] extern constinit std::atomic<bool> instrumentation_enabled;
[[gnu::visibility("hidden")]] extern constinit std::atomic<TauGroup_t> enabled_groups;

inline bool is_enabled(TauGroup_t group) noexcept {
    return instrumentation_enabled.load(std::memory_order_relaxed) &&
           (group & enabled_groups.load(std::memory_order_relaxed)) != 0;
}

} // namespace stepprof::tau
