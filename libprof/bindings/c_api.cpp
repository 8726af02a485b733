// The exported functions. Each event tries the usual path inline and otherwise goes through an
// Entry, in a function of its own so that the usual path saves no registers for it.

#include "libprof/process/entry.hpp"

#include <stepprof/stepprof.h>

namespace {

using namespace stepprof::runtime;

/// What a scope gets when its begin was not recorded. No region has this id.
constexpr std::uint32_t kNotBegun = ~std::uint32_t{0};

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
        return entry.session().intern(kind, name);
    }
    if (knows(site, name)) {
        return id_at(site);
    }
    const NameId id = entry.session().intern(kind, name, site->file, site->line);
    std::uint32_t unset = 0;
    if (__atomic_compare_exchange_n(&site->id, &unset, static_cast<std::uint32_t>(id), false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        __atomic_store_n(&site->name, static_cast<const void*>(name), __ATOMIC_RELEASE);
    }
    return id;
}

/// Runs `event` on the caller's recorder for the name that `identify` gives, and returns that
/// name's id, or kNotBegun.
template <class Identify, class Event>
[[gnu::always_inline]] inline std::uint32_t record(Identify&& identify, Event&& event) noexcept {
    std::uint32_t result = kNotBegun;
    Entry::run([&](const Entry& entry) {
        if (Thread* thread = entry.thread()) {
            const NameId id = identify(entry);
            result = static_cast<std::uint32_t>(id);
            const Mishap mishap = event(thread->recorder, id);
            if (mishap.kind != Mishap::Kind::None) {
                entry.session().warnings().explain(mishap, id, thread->number);
            }
        }
        return STEPPROF_OK;
    });
    return result;
}

auto named(EntryKind kind, stepprof_site* site, const char* name) noexcept {
    return [=](const Entry& entry) { return resolve(entry, kind, site, name); };
}

Mishap begin_event(Recorder& recorder, NameId region) noexcept {
    return recorder.begin(region);
}

Mishap end_event(Recorder& recorder, NameId region) noexcept {
    return recorder.end(region);
}

/// A name that is known only at run time, if the usual path is open to it.
NameId look_up(const char* name) noexcept {
    return locals.usual != nullptr ? usual_names->find(EntryKind::Region, text_of(name))
                                   : NameId::None;
}

[[gnu::noinline, gnu::flatten]] std::uint32_t begin_in_general(stepprof_site* site,
                                                               const char* name) noexcept {
    return record(named(EntryKind::Region, site, name), begin_event);
}

[[gnu::noinline, gnu::flatten]] void end_in_general(stepprof_site* site,
                                                    const char* name) noexcept {
    record(named(EntryKind::Region, site, name), end_event);
}

[[gnu::noinline, gnu::flatten]] void end_in_general(std::uint32_t id) noexcept {
    if (id != kNotBegun) {
        record([id](const Entry& /*entry*/) { return NameId{id}; }, end_event);
    }
}

void add_value(stepprof_site* site, const char* name, double value) noexcept {
    record(named(EntryKind::Value, site, name),
           [value](Recorder& recorder, NameId id) { return recorder.add_value(id, value); });
}

} // namespace

std::uint32_t stepprof_site_begin(stepprof_site* site, const char* name) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr || !knows(site, name)) [[unlikely]] {
        return begin_in_general(site, name);
    }
    const NameId id = id_at(site);
    if (!recorder->try_begin(id, usual_clock)) [[unlikely]] {
        return begin_in_general(site, name);
    }
    return static_cast<std::uint32_t>(recorder->complete_begin(id));
}

void stepprof_site_end(stepprof_site* site, const char* name) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr || !knows(site, name) || !recorder->try_end(id_at(site), usual_clock))
        [[unlikely]] {
        end_in_general(site, name);
    }
}

std::uint32_t stepprof_scope_begin(const char* name) noexcept {
    const NameId id = look_up(name);
    if (id == NameId::None || !locals.usual->try_begin(id, usual_clock)) [[unlikely]] {
        return begin_in_general(nullptr, name);
    }
    return static_cast<std::uint32_t>(locals.usual->complete_begin(id));
}

void stepprof_scope_end(std::uint32_t id) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr || !recorder->try_end(NameId{id}, usual_clock)) [[unlikely]] {
        end_in_general(id);
    }
}

void stepprof_begin(const char* name) noexcept {
    stepprof_scope_begin(name);
}

void stepprof_end(const char* name) noexcept {
    const NameId id = look_up(name);
    if (id == NameId::None || !locals.usual->try_end(id, usual_clock)) [[unlikely]] {
        end_in_general(nullptr, name);
    }
}

void stepprof_site_value(stepprof_site* site, const char* name, double value) noexcept {
    add_value(site, name, value);
}

void stepprof_value(const char* name, double value) noexcept {
    add_value(nullptr, name, value);
}

void stepprof_metadata(const char* key, const char* value) noexcept {
    Entry::run([=](const Entry& entry) {
        entry.session().set_metadata(text_of(key), text_of(value));
        return STEPPROF_OK;
    });
}

int stepprof_dump(const char* phase, std::int64_t step) noexcept {
    return Entry::run([=](const Entry& entry) {
        Session& session = entry.session();
        const NameId name =
            phase != nullptr ? session.intern(EntryKind::Phase, phase) : NameId::None;
        session.threads().note_openmp_threads();
        // Counters can be read only by their own thread, so these are the only ones read at a cut.
        if (locals.thread != nullptr && !session.options().counters.empty()) {
            locals.thread->recorder.catch_up();
        }
        return session.dumper().dump(name, step);
    });
}

int stepprof_flush() noexcept {
    return Entry::run([](const Entry& entry) { return entry.session().dumper().flush(); });
}

int stepprof_query(const char* name, stepprof_figures* figures) noexcept {
    Figures found;
    const int result = Entry::run([&](const Entry& entry) {
        const NameId region = entry.session().names().find_surely(EntryKind::Region, text_of(name));
        if (Thread* thread = entry.thread(); thread != nullptr && region != NameId::None) {
            thread->recorder.catch_up();
            found = thread->recorder.tree().figures(region);
        }
        return found.found ? STEPPROF_OK : STEPPROF_ERROR_NOT_FOUND;
    });
    if (figures != nullptr) {
        *figures = {found.calls, found.inclusive, found.exclusive, {}};
    }
    return result;
}
