#pragma once

// The way in for every call that may allocate memory or be the first to record.

#include "libprof/bindings/bridge.hpp"
#include "libprof/tau/variables.hpp"

#include <cerrno>
#include <exception>
#include <string_view>

namespace stepprof::tau {

inline std::string_view text_of(const char* text) noexcept {
    return text != nullptr ? text : "";
}

/// Runs `action`. errno survives, and a lack of memory costs a warning and that one call.
template <class Action>
void guarded(Action&& action) noexcept {
    const int saved_errno = errno;
    try {
        honour_variables();
        action();
    } catch (const std::exception&) {
        bridge::warn("some of TAU's macros are not recorded: there is no memory for them");
    }
    errno = saved_errno;
}

} // namespace stepprof::tau
