#pragma once

#include <stepprof/stepprof.h>
#include <stepprof/tau/stepprof_tau_groups.h>

#include <atomic>
#include <string>
#include <string_view>

namespace stepprof::tau {

/// What a handle of TAU's points to. There is one for each full name.
struct Timer {
    std::atomic<Timer*> shown{this}; ///< Whose name it is recorded under; another once renamed.
    std::atomic<TauGroup_t> group{TAU_USER};
    stepprof_site site{&site, 0, 0, nullptr};
    std::string name;        ///< With the type.
    std::size_t type_at = 0; ///< Where in `name` the type begins.
    std::string file;        ///< A copy, since the library that has made it may be unloaded.
    Timer* next = nullptr;
};

struct Place {
    const char* file = nullptr;
    std::uint32_t line = 0;
};

/// The timer "name type". `group` and `place` count only if it is new.
Timer& timer_named(std::string_view name, std::string_view type = "", TauGroup_t group = TAU_USER,
                   const Place& place = {});

/// "name[number]"
std::string numbered(std::string_view name, long number);

} // namespace stepprof::tau
