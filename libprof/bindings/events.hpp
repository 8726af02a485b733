#pragma once

// What the bindings share: the general path of an event, and the condition for the usual one.

#include "libprof/core/usual_routes.hpp"
#include "libprof/process/entry.hpp"

namespace stepprof::runtime {

/// What a scope gets when its begin was not recorded. No region has this id.
inline constexpr std::uint32_t kNotBegun = ~std::uint32_t{0};

[[gnu::always_inline]] inline bool is_trigger(NameId region) noexcept {
    return region == trigger_region.load(std::memory_order_relaxed);
}

/// Whether a region's events are to be ignored, with no need for an Entry.
inline bool is_left_out(NameId region) noexcept {
    return locals.thread != nullptr && usual_names->is_left_out(region);
}

/// For a wrapper, which makes no end unless its begin has been recorded.
inline bool is_unwanted(NameId region) noexcept {
    return is_left_out(region) || (locals.thread != nullptr && !is_trigger(region) &&
                                   locals.thread->recorder.is_switched_off(region));
}

// A probe takes the shortest way that there is, since what lies on it is part of what it measures.

inline bool begin_probe_or_skip(Token token) noexcept {
    return locals.usual != nullptr &&
           (locals.usual->try_skip(token) || locals.usual->try_begin_probe(token));
}

inline bool end_probe(Token token) noexcept {
    return locals.usual != nullptr && locals.usual->try_end_probe(token);
}

/// The region of --dump-after takes no route and is never skipped, so that none of its ends is
/// missed.
inline Mishap enter_event(Thread& thread, Token token, NameId region, bool by_route) noexcept {
    Recorder& recorder = thread.recorder;
    if (!is_trigger(region) && recorder.is_switched_off(region)) {
        recorder.skip(token, region);
        return {};
    }
    return by_route && !is_trigger(region) ? recorder.enter(token, region) : recorder.begin(region);
}

inline Mishap leave_event(const Entry& entry, Thread& thread, Token token, NameId region) {
    if (entry.session().has_delays()) [[unlikely]] {
        entry.session().delays().serve(region, thread.recorder);
    }
    const Mishap mishap =
        thread.recorder.try_end_probe(token) ? Mishap{} : thread.recorder.end(region);
    if (is_trigger(region) && mishap.kind != Mishap::Kind::NotOpen) {
        entry.session().count_trigger(&thread);
    }
    return mishap;
}

/// Runs `event(entry, thread, id)` for the name that `identify` gives, and returns that name's id,
/// or kNotBegun.
template <class Identify, class Action>
[[gnu::always_inline]] inline std::uint32_t record(Identify&& identify, Action&& event) noexcept {
    std::uint32_t result = kNotBegun;
    if (locals.refused) {
        return result;
    }
    Entry::run([&](const Entry& entry) {
        if (Thread* thread = entry.thread()) {
            const NameId id = identify(entry);
            if (is_left_out(id)) {
                return STEPPROF_OK;
            }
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
