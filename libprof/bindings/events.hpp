#pragma once

// What the bindings share: the general path of an event, and the condition for the usual one.

#include "libprof/process/entry.hpp"

namespace stepprof::runtime {

/// What a scope gets when its begin was not recorded. No region has this id.
inline constexpr std::uint32_t kNotBegun = ~std::uint32_t{0};

[[gnu::always_inline]] inline bool is_trigger(NameId region) noexcept {
    return region == trigger_region.load(std::memory_order_relaxed);
}

/// Ends a region on the usual path. Returns false, having done nothing, if that is not open.
[[gnu::always_inline]] inline bool end_as_usual(Recorder* recorder, NameId region) noexcept {
    return recorder != nullptr && !is_trigger(region) && recorder->try_end(region, usual_clock);
}

/// Runs `event(entry, thread, id)` for the name that `identify` gives, and returns that name's id,
/// or kNotBegun.
template <class Identify, class Event>
[[gnu::always_inline]] inline std::uint32_t record(Identify&& identify, Event&& event) noexcept {
    std::uint32_t result = kNotBegun;
    Entry::run([&](const Entry& entry) {
        if (Thread* thread = entry.thread()) {
            const NameId id = identify(entry);
            result = static_cast<std::uint32_t>(id);
            const Mishap mishap = event(entry, *thread, id);
            if (mishap.kind != Mishap::Kind::None) {
                entry.session().warnings().explain(mishap, id, thread->number);
            }
            // Each cut sends a thread this way, so a program that never dumps hears of it too.
            entry.session().dumper().look_for_failure();
        }
        return STEPPROF_OK;
    });
    return result;
}

/// For record(), where the name is known by its id.
inline auto known(NameId id) noexcept {
    return [id](const Entry& /*entry*/) { return id; };
}

} // namespace stepprof::runtime
