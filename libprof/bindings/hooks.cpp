// The compiler's hooks, as the stub in an instrumented object passes them on. A function is known
// here only by its module and address; the collector finds its name.

#include "libprof/bindings/events.hpp"

#include <stepprof/hooks.h>

namespace {

using namespace stepprof::runtime;

/// Linux gives a process no higher address unless it asks for one.
constexpr unsigned kAddressBits = 48;

auto function_at(std::uintptr_t tagged) noexcept {
    return [tagged](const Entry& entry) {
        return entry.thread()->functions.find(tagged, [&] {
            return entry.session().name_function(tagged &
                                                 ((std::uintptr_t{1} << kAddressBits) - 1));
        });
    };
}

[[gnu::noinline]] void enter_in_general(std::uintptr_t function) noexcept {
    if (!begin_probe_or_skip(Token{function})) {
        record(function_at(function),
               [function](const Entry& /*entry*/, Thread& thread, NameId region) {
                   return enter_event(thread, Token{function}, region, true);
               });
    }
}

[[gnu::noinline]] void exit_in_general(std::uintptr_t function) noexcept {
    if (!end_probe(Token{function})) {
        record(function_at(function),
               [function](const Entry& entry, Thread& thread, NameId region) {
                   return leave_event(entry, thread, Token{function}, region);
               });
    }
}

} // namespace

std::uintptr_t stepprof_hook_tag() noexcept {
    static constinit std::atomic<std::uintptr_t> loads{0};
    return ++loads << kAddressBits;
}

void stepprof_hook_enter(std::uintptr_t function) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr || !recorder->try_enter(Token{function}, usual_clock)) [[unlikely]] {
        return enter_in_general(function);
    }
    recorder->complete_begin(NameId::None);
}

void stepprof_hook_exit(std::uintptr_t function) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr || !recorder->try_leave(Token{function}, usual_clock)) [[unlikely]] {
        exit_in_general(function);
    }
}

std::uint32_t stepprof_hook_depth() noexcept {
    return locals.thread != nullptr ? static_cast<std::uint32_t>(locals.thread->recorder.depth())
                                    : 0;
}

void stepprof_hook_unwind(std::uint32_t depth) noexcept {
    if (locals.thread != nullptr) {
        record(known(NameId::None),
               [depth](const Entry& /*entry*/, Thread& thread, NameId /*region*/) {
                   thread.recorder.unwind_functions(depth);
                   return Mishap{};
               });
    }
}
