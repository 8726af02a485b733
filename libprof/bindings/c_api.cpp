// The exported functions. Each event tries the usual path inline and otherwise goes through an
// Entry, in a function of its own so that the usual path saves no registers for it.

#include "libprof/bindings/events.hpp"

#include <stepprof/stepprof.h>

namespace {

using namespace stepprof::runtime;

/// A site is filled in once: first its id, then the name that the id stands for. The name can
/// differ between calls where the compiler has made several constant copies of one site.
[[gnu::always_inline]] inline bool knows(const stepprof_site* site, const char* name) noexcept {
    return __atomic_load_n(&site->name, __ATOMIC_ACQUIRE) == name;
}

[[gnu::always_inline]] inline NameId id_at(const stepprof_site* site) noexcept {
    return NameId{__atomic_load_n(&site->id, __ATOMIC_RELAXED)};
}

NameId resolve(const Entry& entry, EntryKind kind, stepprof_site* site, const char* name) {
    if (site == nullptr) {
        return entry.session().intern(kind, text_of(name));
    }
    if (knows(site, name)) {
        return id_at(site);
    }
    const NameId id = entry.session().intern(kind, text_of(name), {site->file, site->line});
    std::uint32_t unset = 0;
    if (__atomic_compare_exchange_n(&site->id, &unset, static_cast<std::uint32_t>(id), false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        __atomic_store_n(&site->name, static_cast<const void*>(name), __ATOMIC_RELEASE);
    }
    return id;
}

auto named(EntryKind kind, stepprof_site* site, const char* name) noexcept {
    return [=](const Entry& entry) { return resolve(entry, kind, site, name); };
}

// Unlike functions that are passed by address, these two are inlined where record() is flattened.

constexpr auto kBeginEvent = [](const Entry& /*entry*/, Thread& thread, NameId region) noexcept {
    return enter_event(thread, token_of(region), region, macros_have_budget);
};

constexpr auto kEndEvent = [](const Entry& entry, Thread& thread, NameId region) {
    return leave_event(entry, thread, token_of(region), region);
};

/// A name that is known only at run time, if the usual path is open to it.
NameId look_up(EntryKind kind, const char* name) noexcept {
    return locals.usual != nullptr ? usual_names->find(kind, text_of(name)) : NameId::None;
}

// For a name whose id is not at hand.

[[gnu::noinline]] std::uint32_t begin_by_name(stepprof_site* site, const char* name) noexcept {
    return record(named(EntryKind::Region, site, name), kBeginEvent);
}

[[gnu::noinline]] void end_by_name(stepprof_site* site, const char* name) noexcept {
    record(named(EntryKind::Region, site, name), kEndEvent);
}

// The rest are for one whose id is.

// Counters are read on this way, and each frame above their system call costs a misprediction. What
// is rare on it is marked noinline, or it would be copied here too.
[[gnu::noinline, gnu::flatten]] std::uint32_t begin_by_entry(NameId id) noexcept {
    return record(known(id), kBeginEvent);
}

[[gnu::noinline, gnu::flatten]] void end_by_entry(NameId id) noexcept {
    record(known(id), kEndEvent);
}

std::uint32_t begin_in_general(NameId id) noexcept {
    return begin_probe_or_skip(token_of(id)) ? static_cast<std::uint32_t>(id) : begin_by_entry(id);
}

void end_in_general(NameId id) noexcept {
    if (!end_probe(token_of(id))) {
        end_by_entry(id);
    }
}

[[gnu::noinline]] std::uint32_t begin_unless_left_out(NameId id) noexcept {
    return is_left_out(id) ? kNotBegun : begin_in_general(id);
}

[[gnu::noinline]] void end_unless_left_out(NameId id) noexcept {
    if (id != NameId{kNotBegun} && !is_left_out(id)) {
        end_in_general(id);
    }
}

// The usual paths of a thread that is not plain.

[[gnu::noinline]] std::uint32_t begin_by_route(NameId id) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr || !recorder->try_enter(token_of(id), usual_clock)) [[unlikely]] {
        return begin_unless_left_out(id);
    }
    return static_cast<std::uint32_t>(recorder->complete_begin(id));
}

template <Tracing tracing>
[[gnu::always_inline]] inline std::uint32_t begin_on(Recorder& recorder, NameId id) noexcept {
    if (!recorder.try_begin<tracing>(id, usual_clock)) [[unlikely]] {
        return begin_unless_left_out(id);
    }
    return static_cast<std::uint32_t>(recorder.complete_begin(id));
}

[[gnu::noinline]] std::uint32_t begin_with_features(NameId id) noexcept {
    return locals.usual != nullptr ? begin_on<Tracing::Possible>(*locals.usual, id)
                                   : begin_unless_left_out(id);
}

[[gnu::noinline]] void end_with_features(NameId id) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr || is_trigger(id) || !recorder->try_end(token_of(id), usual_clock))
        [[unlikely]] {
        end_unless_left_out(id);
    }
}

[[gnu::always_inline]] inline std::uint32_t begin(NameId id) noexcept {
    if (Recorder* recorder = locals.plain) [[likely]] {
        return begin_on<Tracing::None>(*recorder, id);
    }
    return macros_have_budget ? begin_by_route(id) : begin_with_features(id);
}

[[gnu::always_inline]] inline void end(NameId id) noexcept {
    Recorder* recorder = locals.plain;
    if (recorder != nullptr && recorder->try_end<Tracing::None>(token_of(id), usual_clock))
        [[likely]] {
        return;
    }
    // The region of --dump-after is always timed.
    if (locals.usual == nullptr || !locals.usual->try_end_untimed(token_of(id))) {
        end_with_features(id);
    }
}

bool try_add_value(NameId id, double value) noexcept {
    return id != NameId::None && locals.usual != nullptr && locals.usual->try_add_value(id, value);
}

[[gnu::noinline]] void add_value_by_name(stepprof_site* site, const char* name,
                                         double value) noexcept {
    record(named(EntryKind::Value, site, name),
           [value](const Entry& /*entry*/, Thread& thread, NameId id) {
               return thread.recorder.add_value(id, value);
           });
}

double actuator_value(std::string_view name, const Actuators::Declared& declared) noexcept {
    Entry::run([&](const Entry& entry) {
        entry.session().actuators().declare(name, declared);
        return STEPPROF_OK;
    });
    // It holds in a signal handler and after the exit too, where there can be no Entry.
    const Session* session = latest_session();
    return session != nullptr ? session->actuators().value_of(name).value_or(declared.initial)
                              : declared.initial;
}

} // namespace

std::uint32_t stepprof_site_begin(stepprof_site* site, const char* name) noexcept {
    if (!knows(site, name)) [[unlikely]] {
        return begin_by_name(site, name);
    }
    return begin(id_at(site));
}

void stepprof_site_end(stepprof_site* site, const char* name) noexcept {
    if (!knows(site, name)) [[unlikely]] {
        return end_by_name(site, name);
    }
    end(id_at(site));
}

std::uint32_t stepprof_scope_begin(const char* name) noexcept {
    const NameId id = look_up(EntryKind::Region, name);
    return id != NameId::None ? begin(id) : begin_by_name(nullptr, name);
}

void stepprof_scope_end(std::uint32_t id) noexcept {
    end(NameId{id});
}

void stepprof_begin(const char* name) noexcept {
    stepprof_scope_begin(name);
}

void stepprof_end(const char* name) noexcept {
    const NameId id = look_up(EntryKind::Region, name);
    id != NameId::None ? end(id) : end_by_name(nullptr, name);
}

void stepprof_site_value(stepprof_site* site, const char* name, double value) noexcept {
    if (!knows(site, name) || !try_add_value(id_at(site), value)) {
        add_value_by_name(site, name, value);
    }
}

void stepprof_value(const char* name, double value) noexcept {
    if (!try_add_value(look_up(EntryKind::Value, name), value)) {
        add_value_by_name(nullptr, name, value);
    }
}

void stepprof_metadata(const char* key, const char* value) noexcept {
    Entry::run([=](const Entry& entry) {
        entry.session().metadata().set(text_of(key), text_of(value));
        return STEPPROF_OK;
    });
}

int stepprof_dump(const char* phase, std::int64_t step) noexcept {
    return Entry::run([=](const Entry& entry) {
        Session& session = entry.session();
        const NameId name =
            phase != nullptr ? session.intern(EntryKind::Phase, phase) : NameId::None;
        // The actuators' values go in the tree of the thread that dumps.
        return session.dump(name, step,
                            session.actuators().empty() ? locals.thread : entry.thread());
    });
}

int stepprof_flush() noexcept {
    return Entry::run([](const Entry& entry) { return entry.session().dumper().flush(); });
}

double stepprof_actuator(const char* name, double initial, double least, double greatest) noexcept {
    return actuator_value(text_of(name), {initial, least, greatest});
}

int stepprof_stop_requested() noexcept {
    return actuator_value(stepprof::arena::kStopActuator, {0, 0, 1}) != 0 ? 1 : 0;
}

int stepprof_query(const char* name, stepprof_figures* figures) noexcept {
    Figures found;
    const int result = Entry::run([&](const Entry& entry) {
        const NameId region = entry.session().names().find_surely(EntryKind::Region, text_of(name));
        if (Thread* thread = entry.thread(); thread != nullptr && region != NameId::None) {
            thread->recorder.catch_up();
            found = thread->recorder.figures(region);
        }
        return found.found ? STEPPROF_OK : STEPPROF_ERROR_NOT_FOUND;
    });
    if (figures != nullptr) {
        *figures = {found.calls, found.inclusive, found.exclusive, {}};
    }
    return result;
}
