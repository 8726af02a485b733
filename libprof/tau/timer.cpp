// Making timers, changing them and reading their figures.

#include "libprof/tau/timer.hpp"

#include "libprof/tau/guard.hpp"
#include "libprof/tau/table.hpp"
#include "utils/base/parse.hpp"

#include <stepprof/tau/stepprof_tau_calls.h>

namespace stepprof::tau {
namespace {

constinit Table<Timer> timers;

void rename(Timer& timer, const char* name, const char* type) {
    const Timer& before = *timer.shown.load();
    const std::string_view text = before.name;
    timer.shown = &timer_named(name != nullptr ? name : text.substr(0, before.type_at),
                               type != nullptr ? type : text.substr(before.type_at), timer.group,
                               {before.site.file, before.site.line});
}

} // namespace

Timer& timer_named(std::string_view name, std::string_view type, TauGroup_t group,
                   const Place& place) {
    name = trimmed(name);
    type = trimmed(type);
    std::string both;
    if (!type.empty()) {
        both.append(name).append(name.empty() ? "" : " ").append(type);
    }
    return timers.find_or_add(type.empty() ? name : both, [&](Timer& timer) {
        timer.group = group;
        timer.type_at = std::min(name.size(), timer.name.size());
        if (place.file != nullptr) {
            timer.file = place.file;
            timer.site.file = timer.file.c_str();
            timer.site.line = place.line;
        }
    });
}

std::string numbered(std::string_view name, long number) {
    return std::string{name}.append("[").append(std::to_string(number)).append("]");
}

} // namespace stepprof::tau

using namespace stepprof::tau;

void* stepprof_tau_timer(const char* name, const char* type, TauGroup_t group, const char* file,
                         std::uint32_t line) noexcept {
    Timer* timer = nullptr;
    guarded([&] { timer = &timer_named(text_of(name), text_of(type), group, {file, line}); });
    return timer;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the atomic operation writes to it
void* stepprof_tau_numbered_timer(long* count, int spaced, const char* name, const char* type,
                                  TauGroup_t group, const char* file, std::uint32_t line) noexcept {
    Timer* timer = nullptr;
    guarded([&] {
        const std::string stem = std::string{text_of(name)} + (spaced != 0 ? " " : "");
        timer = &timer_named(numbered(stem, __atomic_add_fetch(count, 1, __ATOMIC_RELAXED)),
                             text_of(type), group, {file, line});
    });
    return timer;
}

void stepprof_tau_rename_timer(void* timer, const char* name, const char* type) noexcept {
    if (timer != nullptr) {
        guarded([&] { rename(*static_cast<Timer*>(timer), name, type); });
    }
}

void stepprof_tau_regroup_timer(void* timer, TauGroup_t group) noexcept {
    if (timer != nullptr) {
        static_cast<Timer*>(timer)->group = group;
    }
}

void stepprof_tau_query(void* timer, long* calls, double* inclusive, double* exclusive) noexcept {
    stepprof_figures figures{};
    if (timer != nullptr) {
        stepprof_query(static_cast<Timer*>(timer)->shown.load()->name.c_str(), &figures);
    }
    if (calls != nullptr) {
        *calls = figures.calls;
    }
    if (inclusive != nullptr) {
        *inclusive = static_cast<double>(figures.inclusive_ns) / stepprof::kMicrosecond;
    }
    if (exclusive != nullptr) {
        *exclusive = static_cast<double>(figures.exclusive_ns) / stepprof::kMicrosecond;
    }
}

void stepprof_tau_query_metrics(const char*** names, int* count) noexcept {
    // The list is the caller's to free, as it is in TAU.
    *names = static_cast<const char**>(std::malloc(sizeof(const char*)));
    *count = *names != nullptr ? 1 : 0;
    if (*names != nullptr) {
        **names = "TIME";
    }
}
