// As in the public interface, each event tries the usual path inline, and otherwise goes through an
// Entry in a function of its own.

#include "libprof/bindings/bridge.hpp"

#include "libprof/bindings/events.hpp"
#include "libprof/core/usual_tallies.hpp"
#include "libprof/process/library_extent.hpp"

namespace stepprof::bridge {
namespace {

using namespace runtime;

/// Set once the options are known to leave MPI calls out.
constinit std::atomic<bool> unwanted{false};

[[gnu::always_inline]] inline NameId region_of(const Routine& routine) noexcept {
    return NameId{routine.region.load(std::memory_order_relaxed)};
}

bool is_wanted(const Routine& routine) noexcept {
    // MPI's own I/O is known by its name, since it shares its category.
    if (!is_mpi(routine.category) && !std::string_view{routine.name}.starts_with("MPI_")) {
        return true;
    }
    if (!unwanted.load(std::memory_order_relaxed)) {
        Entry::run([&routine](const Entry& entry) {
            mpi_wrappers_code.cover_library_of(&routine);
            unwanted.store(!entry.session().options().mpi, std::memory_order_relaxed);
            return STEPPROF_OK;
        });
    }
    return !unwanted.load(std::memory_order_relaxed);
}

[[gnu::always_inline]] inline arena::TallyKey::Flow flow_of(Direction direction) noexcept {
    return direction == Direction::Sent ? arena::TallyKey::Flow::Sent
                                        : arena::TallyKey::Flow::Received;
}

// These two take the tally in parts, so that the usual path can keep it in registers.

[[gnu::noinline]] void add_in_general(Direction direction, Rank peer, std::int64_t bytes) noexcept {
    record(known(NameId::None), [&](const Entry& /*entry*/, Thread& thread, NameId /*region*/) {
        return thread.recorder.add_message({nullptr, bytes, flow_of(direction), peer});
    });
}

[[gnu::noinline]] void end_in_general(NameId region, const void* caller, std::int64_t bytes,
                                      arena::TallyKey::Flow flow, Rank peer) noexcept {
    record(known(region), [&](const Entry& entry, Thread& thread, NameId /*region*/) {
        const Mishap ending = thread.recorder.end(region);
        if (ending.kind == Mishap::Kind::NotOpen) {
            return ending;
        }
        const auto address = reinterpret_cast<std::uintptr_t>(caller);
        const NameId site =
            thread.sites.find(address, [&] { return entry.session().name_call_site(address); });
        const Mishap counting =
            thread.recorder.add_ended_call(region, site, {caller, bytes, flow, peer});
        if (is_trigger(region)) {
            entry.session().count_trigger(&thread);
        }
        return ending.kind != Mishap::Kind::None ? ending : counting;
    });
}

[[gnu::always_inline]] inline void end(const Routine& routine, const Tally& tally) noexcept {
    Recorder* recorder = locals.usual;
    const NameId region = region_of(routine);
    if (recorder == nullptr || is_trigger(region) ||
        !recorder->try_end_call(region, tally, usual_clock)) [[unlikely]] {
        end_in_general(region, tally.caller, tally.bytes, tally.flow, tally.peer);
    }
}

} // namespace

bool begin_call(Routine& routine) noexcept {
    Recorder* recorder = locals.usual;
    const NameId region = region_of(routine);
    if (recorder == nullptr || region == NameId::None || !recorder->try_begin(region, usual_clock))
        [[unlikely]] {
        return begin_past_call(routine, 0);
    }
    recorder->complete_begin(region);
    return true;
}

[[gnu::noinline]] bool begin_past_call(Routine& routine, Nanoseconds ago) noexcept {
    // Starting to record takes time too, and the call has been under way meanwhile.
    const Nanoseconds began = ago > 0 ? monotonic_now() - ago : 0;
    if (region_of(routine) == NameId::None ? !is_wanted(routine)
                                           : is_unwanted(region_of(routine))) {
        return false;
    }
    const auto identify = [&routine](const Entry& entry) {
        if (region_of(routine) == NameId::None) {
            routine.region = static_cast<std::uint32_t>(entry.session().intern(
                EntryKind::Region, routine.name, {.category = routine.category}));
        }
        return region_of(routine);
    };
    return record(identify, [=](const Entry& /*entry*/, Thread& thread, NameId region) {
               return thread.recorder.begin(region, ago > 0 ? monotonic_now() - began : 0);
           }) != kNotBegun;
}

void add_message(Direction direction, Rank peer, std::int64_t bytes) noexcept {
    Recorder* recorder = locals.usual;
    if (recorder == nullptr ||
        !recorder->try_add_message({nullptr, bytes, flow_of(direction), peer})) [[unlikely]] {
        add_in_general(direction, peer, bytes);
    }
}

void end_call(const Routine& routine, const void* caller, std::int64_t bytes) noexcept {
    end(routine, {caller, bytes});
}

void end_call(const Routine& routine, const void* caller, Direction direction, Rank peer,
              std::int64_t bytes) noexcept {
    end(routine, {caller, bytes, flow_of(direction), peer});
}

constinit std::atomic<bool> tracing{false};

void trace(const TracedTransfer& transfer) noexcept {
    if (locals.usual != nullptr && !locals.usual->is_busy()) {
        return locals.usual->add_transfer(transfer);
    }
    record(known(NameId::None), [&](const Entry& /*entry*/, Thread& thread, NameId /*region*/) {
        thread.recorder.add_transfer(transfer);
        return Mishap{};
    });
}

Nanoseconds start_of_call() noexcept {
    return locals.thread != nullptr ? locals.thread->recorder.start_of_call() : 0;
}

void suggest_place(const JobPlace& place) noexcept {
    runtime::suggest_place(place);
}

void suggest_option(const char* name, const char* value) noexcept {
    runtime::suggest_option(name, value);
}

bool is_asked_for(const char* option) noexcept {
    return runtime::is_asked_for(option);
}

Whereabouts whereabouts() noexcept {
    Whereabouts result;
    Entry::run([&result](const Entry& entry) {
        const Session& session = entry.session();
        const JobPlace& place = session.place();
        const bool together = session.options().node.empty() && place.ranks_on_node == place.ranks;
        result = {session.collector().run.path.c_str(), session.collector().node.c_str(), place,
                  together || place.ranks == 1};
        return STEPPROF_OK;
    });
    return result;
}

void set_clock_offset(Nanoseconds ahead, Nanoseconds error) noexcept {
    Entry::run([=](const Entry& entry) {
        entry.session().set_clock_offset(ahead, error);
        return STEPPROF_OK;
    });
}

void warn(const char* message) noexcept {
    Entry::run([=](const Entry& entry) {
        entry.session().warnings().give(message);
        return STEPPROF_OK;
    });
}

} // namespace stepprof::bridge
