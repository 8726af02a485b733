// The bridge's events of the C library. Unlike others they explain no mishap, which takes malloc().

#include "libprof/bindings/bridge.hpp"
#include "libprof/bindings/events.hpp"
#include "libprof/process/library_extent.hpp"

#include <sys/mman.h>

/// Only LLVM's and Intel's OpenMP runtimes have it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __kmpc_fork_call();

namespace stepprof::bridge {

using namespace runtime;

namespace {

/// MPI has threads of its own, which would pass for idle workers if their calls admitted them.
bool is_in_mpi(const void* caller) noexcept {
    constexpr auto starts =
        std::to_array<std::string_view>({"libmpi", "libopen-pal", "libopen-rte", "mca_", "libpmi",
                                         "libevent", "libucs", "libuct", "libfabric"});
    const std::string_view name = library_name_at(caller);
    return std::any_of(starts.begin(), starts.end(),
                       [name](std::string_view start) { return name.starts_with(start); });
}

/// Points to true, in memory that the kernel clears in every forked child. Null where it cannot.
constinit std::atomic<const bool*> unforked{nullptr};

void mark_as_unforked() noexcept {
    arena::Mapping page = arena::Mapping::zeros(sizeof(bool));
    if (page && madvise(page.as<bool>(), sizeof(bool), MADV_WIPEONFORK) == 0) {
        *page.as<bool>() = true;
        unforked = page.as<bool>();
        page.keep_for_ever();
    }
}

/// A child makes calls before the handlers of fork() have run, and after vfork() none run. The
/// calls that move data are too many for a system call each, and after vfork() count as the
/// parent's.
bool is_in_recorded_process(bool moves_data) noexcept {
    const bool* mark = unforked.load(std::memory_order_acquire);
    return (moves_data && locals.thread != nullptr && mark != nullptr && *mark) || is_recording();
}

} // namespace

void prepare(LibcRoutine& routine, const char* name, Category category) noexcept {
    Entry::run([&](const Entry& entry) {
        if (entry.thread() == nullptr) {
            return STEPPROF_OK;
        }
        if (unforked == nullptr) {
            mark_as_unforked();
        }
        if (__kmpc_fork_call != nullptr) {
            openmp_runtime_code.cover_library_of(reinterpret_cast<const void*>(&__kmpc_fork_call));
        }
        Session& session = entry.session();
        if (category == Category::Io) {
            routine.bytes = static_cast<std::uint32_t>(
                session.intern(EntryKind::Value, std::string{name} + " bytes"));
        }
        const NameId region = session.intern(EntryKind::Region, name, {.category = category});
        if (!is_left_out(region)) {
            routine.region = static_cast<std::uint32_t>(region);
        }
        return STEPPROF_OK;
    });
}

bool begin_libc_call(const LibcRoutine& routine, const void* caller, bool moves_data) noexcept {
    const NameId region{routine.region.load(std::memory_order_acquire)};
    const bool is_ours = locals.entered || mpi_wrappers_code.contains(caller) ||
                         (locals.thread != nullptr && locals.thread->recorder.is_busy());
    if (region == NameId::None || is_ours || locals.refused || locals.ended ||
        openmp_runtime_code.contains(caller) || !is_in_recorded_process(moves_data)) {
        return false;
    }
    if (Recorder* recorder = locals.usual;
        recorder != nullptr && recorder->try_begin(region, usual_clock)) {
        recorder->complete_begin(region);
        return true;
    }
    if (locals.thread == nullptr ? is_in_mpi(caller) : is_unwanted(region)) {
        return false;
    }
    bool begun = false;
    Entry::run([&](const Entry& entry) {
        if (Thread* thread = entry.thread(Admission::Cautious)) {
            thread->recorder.begin(region);
            begun = true;
        }
        return STEPPROF_OK;
    });
    return begun;
}

void end_libc_call(const LibcRoutine& routine, std::int64_t bytes) noexcept {
    const NameId region{routine.region.load(std::memory_order_relaxed)};
    const auto add_bytes = [&](Recorder& recorder) {
        if (bytes >= 0) {
            recorder.add_value(NameId{routine.bytes.load(std::memory_order_relaxed)},
                               static_cast<double>(bytes));
        }
    };
    if (Recorder* recorder = locals.usual; recorder != nullptr && !is_trigger(region) &&
                                           recorder->try_end(token_of(region), usual_clock)) {
        const int saved_errno = errno;
        add_bytes(*recorder);
        errno = saved_errno;
    } else if (Thread* thread = locals.thread) {
        Entry::run([&](const Entry& entry) {
            thread->recorder.end(region);
            add_bytes(thread->recorder);
            if (is_trigger(region)) {
                entry.session().count_trigger(thread);
            }
            return STEPPROF_OK;
        });
    }
}

} // namespace stepprof::bridge
