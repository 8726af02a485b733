// The bridge's events of OpenMP. libprof/process/team.hpp explains the parking.

#include "libprof/bindings/bridge.hpp"
#include "libprof/bindings/events.hpp"
#include "libprof/process/library_extent.hpp"
#include "libprof/process/openmp.hpp"

namespace stepprof::bridge {
namespace {

using namespace runtime;

struct ConstructKind {
    const char* name;
    Category category;
};

/// In the order of the enumerators.
constexpr auto kConstructKinds = std::to_array<ConstructKind>({
    {"omp parallel", Category::User},
    {"omp teams", Category::User},
    {"omp barrier", Category::OpenMpWait},
    {"omp taskwait", Category::OpenMpWait},
    {"omp taskgroup", Category::OpenMpWait},
    {"omp critical", Category::Lock},
    {"omp ordered", Category::Lock},
    {"omp lock", Category::Lock},
    {"omp task", Category::User},
});

const void* place_in_application(const Thread& thread, const void* place) noexcept {
    if (place != nullptr && !openmp_runtime_code.contains(place)) {
        return place;
    }
    const Team* team = thread.led != nullptr ? thread.led : thread.seat.team;
    return team != nullptr ? team->place() : nullptr;
}

NameId name_construct(Session& session, Construct construct, std::uintptr_t address) {
    const auto& [name, category] = kConstructKinds[static_cast<std::size_t>(construct)];
    if (address == 0) {
        return session.intern(EntryKind::Region, name, {.category = category});
    }
    // One byte back is within the call itself, and so on its line.
    return session.modules().region_at(session.modules().place_of(address - 1), name, category);
}

/// Calls `name(address)` if the thread has not met the construct.
template <class Name>
NameId find_construct(Thread& thread, Construct construct, const void* place, Name&& name) {
    // Tasks have no place, since those that start each other would branch into countless paths.
    const auto address = reinterpret_cast<std::uintptr_t>(
        construct != Construct::Task ? place_in_application(thread, place) : nullptr);
    constexpr unsigned kind_bits = 4;
    return thread.constructs.find(address << kind_bits | (static_cast<unsigned>(construct) + 1),
                                  [&] { return name(address); });
}

auto construct_at(Construct construct, const void* place) noexcept {
    return [=](const Entry& entry) {
        return find_construct(*entry.thread(), construct, place, [&](std::uintptr_t address) {
            return name_construct(entry.session(), construct, address);
        });
    };
}

/// The same with no Entry for a construct that is known. None if the usual path is closed.
NameId usual_construct(Construct construct, const void* place) noexcept {
    if (locals.usual == nullptr || locals.usual->is_busy()) {
        return NameId::None;
    }
    return find_construct(*locals.thread, construct, place, [=](std::uintptr_t address) {
        NameId region = NameId::None;
        Entry::run([&](const Entry& entry) {
            region = name_construct(entry.session(), construct, address);
            return STEPPROF_OK;
        });
        return region;
    });
}

void end_region(NameId region) noexcept {
    if (locals.usual == nullptr || !locals.usual->try_end(token_of(region), usual_clock)) {
        record(known(region), [](const Entry& /*entry*/, Thread& thread, NameId id) {
            return thread.recorder.end(id);
        });
    }
}

} // namespace

void introduce_openmp(const void* code) noexcept {
    openmp_runtime_code.cover_library_of(code);
    openmp_stage = OpenMpStage::Started;
}

void take_leave_of_openmp() noexcept {
    if (is_recording()) {
        Entry::run([](const Entry& entry) {
            entry.session().threads().note_openmp_threads();
            return STEPPROF_OK;
        });
    }
    openmp_stage = OpenMpStage::Ended;
}

Team* open_team(Construct construct, const void* place, unsigned size) noexcept {
    Team* opened = nullptr;
    record(construct_at(construct, place), [&](const Entry& entry, Thread& thread, NameId region) {
        if (thread.spare == nullptr) {
            thread.spare = &entry.session().threads().create_team();
        }
        thread.spare->open(thread, region, place_in_application(thread, place), size);
        opened = std::exchange(thread.spare, thread.spare->next);
        opened->next = std::exchange(thread.led, opened);
        return thread.recorder.begin(region);
    });
    return opened;
}

void close_team(Team* team) noexcept {
    // In a child that was forked meanwhile, the team is the parent's.
    if (locals.thread == nullptr || locals.thread->led != team) {
        return;
    }
    Thread& thread = *locals.thread;
    Entry::run([team](const Entry& /*entry*/) {
        team->dismiss_workers();
        return STEPPROF_OK;
    });
    end_region(team->region());
    thread.led = std::exchange(team->next, std::exchange(thread.spare, team));
}

void join_team(Team& team, unsigned number) noexcept {
    record(known(team.region()), [&](const Entry& /*entry*/, Thread& thread, NameId region) {
        team.seat(thread, number);
        return thread.recorder.begin(region);
    });
}

void leave_team() noexcept {
    if (locals.thread != nullptr && std::exchange(locals.thread->seat.team, nullptr) != nullptr) {
        end_region(locals.thread->seat.region);
    }
}

void park() noexcept {
    Thread* thread = locals.thread;
    if (thread == nullptr || thread->seat.team == nullptr || thread->led != nullptr) {
        return;
    }
    // In this order, a signal handler neither is admitted anew nor opens the usual path again.
    locals.refused = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    locals.parked = std::exchange(locals.thread, nullptr);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    locals.usual = locals.plain = nullptr;
    thread->seat.park();
}

bool unpark() noexcept {
    Thread* thread = std::exchange(locals.parked, nullptr);
    if (thread == nullptr) {
        return true;
    }
    thread->seat.unpark();
    // The end of an Entry opens the usual path again.
    Entry::run([thread](const Entry& /*entry*/) {
        locals.thread = thread;
        locals.refused = false;
        return STEPPROF_OK;
    });
    return thread->seat.team != nullptr;
}

void begin_construct(Construct construct, const void* place) noexcept {
    const NameId region = usual_construct(construct, place);
    if (region != NameId::None && locals.usual->try_begin(region, usual_clock)) {
        locals.usual->complete_begin(region);
        return;
    }
    record(construct_at(construct, place), [](const Entry& /*entry*/, Thread& thread, NameId id) {
        return thread.recorder.begin(id);
    });
}

void end_construct(Construct construct, const void* place) noexcept {
    const NameId region = usual_construct(construct, place);
    if (region != NameId::None && locals.usual->try_end(token_of(region), usual_clock)) {
        return;
    }
    record(construct_at(construct, place), [](const Entry& /*entry*/, Thread& thread, NameId id) {
        const Mishap mishap = thread.recorder.end(id);
        return mishap.kind != Mishap::Kind::NotOpen ? mishap : Mishap{};
    });
}

void add_past_construct(Construct construct, const void* place, Nanoseconds began) noexcept {
    const Nanoseconds ago = monotonic_now() - began;
    record(construct_at(construct, place),
           [ago](const Entry& /*entry*/, Thread& thread, NameId id) {
               const Mishap mishap = thread.recorder.begin(id, ago);
               thread.recorder.end(id);
               return mishap;
           });
}

} // namespace stepprof::bridge
