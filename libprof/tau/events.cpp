// TAU's user events, which are values here.

#include "libprof/tau/guard.hpp"
#include "libprof/tau/stack.hpp"
#include "libprof/tau/table.hpp"
#include "utils/base/parse.hpp"

#include <stepprof/stepprof.h>
#include <stepprof/tau/stepprof_tau_calls.h>

using namespace stepprof::tau;

namespace {

struct UserEvent {
    std::atomic<UserEvent*> shown{this}; ///< Whose name it is recorded under; another once renamed.
    std::atomic<bool> context_enabled{true};
    stepprof_site site{&site, 0, 0, nullptr};
    std::string name;
    UserEvent* next = nullptr;
};

constinit Table<UserEvent> user_events;

UserEvent& event_named(const char* name) {
    return user_events.find_or_add(stepprof::trimmed(text_of(name)));
}

} // namespace

void* stepprof_tau_event(const char* name) noexcept {
    UserEvent* event = nullptr;
    guarded([&] { event = &event_named(name); });
    return event;
}

void stepprof_tau_rename_event(void* event, const char* name) noexcept {
    if (event != nullptr) {
        guarded([=] { static_cast<UserEvent*>(event)->shown = &event_named(name); });
    }
}

void stepprof_tau_enable_context(void* event, int on) noexcept {
    if (event != nullptr) {
        static_cast<UserEvent*>(event)->context_enabled = on != 0;
    }
}

void stepprof_tau_trigger(void* event, double value, int with_context) noexcept {
    if (event == nullptr) {
        return;
    }
    const UserEvent& triggered = *static_cast<UserEvent*>(event);
    UserEvent& shown = *triggered.shown.load();
    stepprof_site_value(&shown.site, shown.name.c_str(), value);
    if (with_context != 0 && triggered.context_enabled) {
        guarded([&] {
            if (const std::string name = in_context(shown.name); name != shown.name) {
                stepprof_value(name.c_str(), value);
            }
        });
    }
}
