#include "libprof/tau/groups.hpp"

#include "libprof/tau/guard.hpp"
#include "libprof/tau/table.hpp"

#include <stepprof/tau/stepprof_tau_calls.h>

#include <string>

namespace stepprof::tau {

constinit std::atomic<bool> instrumentation_enabled{true};
constinit std::atomic<TauGroup_t> enabled_groups{TAU_DEFAULT};

namespace {

struct NamedGroup {
    std::string name;
    TauGroup_t bits = 0;
    NamedGroup* next = nullptr;
};

constinit Table<NamedGroup> named_groups;
constinit std::atomic<unsigned> named_group_count{0};

/// As in TAU, names get the bits of TAU_DEFAULT in turn, from the second on.
void give_next_bit(NamedGroup& group) {
    group.bits = TauGroup_t{1} << (++named_group_count % 32U);
}

} // namespace
} // namespace stepprof::tau

using namespace stepprof::tau;

void stepprof_tau_enable(int on) noexcept {
    instrumentation_enabled = on != 0;
}

void stepprof_tau_enable_group(TauGroup_t group, int on) noexcept {
    if (on != 0) {
        enabled_groups |= group;
    } else {
        enabled_groups &= ~group;
    }
}

TauGroup_t stepprof_tau_group(const char* name) noexcept {
    TauGroup_t bits = TAU_DEFAULT;
    guarded([&] { bits = named_groups.find_or_add(text_of(name), give_next_bit).bits; });
    return bits;
}
