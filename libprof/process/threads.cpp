#include "libprof/process/threads.hpp"

#include "libprof/process/openmp.hpp"

#include <new>

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace stepprof::runtime {
namespace {

/// The directory has a link for each thread, and two of its own.
int threads_in_process() noexcept {
    struct stat status {};
    return stat("/proc/self/task", &status) == 0 ? static_cast<int>(status.st_nlink) - 2 : 1;
}

} // namespace

Threads::Threads(arena::Heap& heap, const arena::Clock& clock, const Counters& counters,
                 const Recorder::Settings& settings)
    : heap_{heap}, clock_{clock}, counters_{counters}, settings_{settings}, list_{heap},
      initial_{create(settings.origin)} {
    note_openmp_threads();
}

/// Not from malloc(), since a thread's first event may be in a signal handler.
Thread& Threads::create(Nanoseconds origin) {
    arena::Mapping memory = arena::Mapping::zeros(sizeof(Thread));
    if (!memory) {
        throw system_failure("cannot allocate a call tree");
    }
    Recorder::Settings settings = settings_;
    settings.origin = origin;
    Thread& thread = *new (memory.as<Thread>()) Thread{{heap_, clock_, settings}};
    memory.keep_for_ever();
    thread.number = list_.add(thread.recorder.tree().slot());
    return thread;
}

Thread& Threads::reuse_or_create() {
    if (ended_ <= kEndedThreadsKept) {
        return create(clock_.now());
    }
    --ended_;
    return *std::exchange(first_ended_, first_ended_->next_ended);
}

[[gnu::noinline]] Thread& Threads::admit_caller(Admission admission) {
    const bool is_initial = syscall(SYS_gettid) == getpid();
    // At any other question LLVM's runtime allocates for a thread that it has not met, and crashes
    // on one that is between teams.
    const bool is_full = admission == Admission::Full;
    const bool in_team = has_openmp() && (is_full ? omp_in_parallel() : omp_get_thread_num()) != 0;
    const int team = is_full && in_team ? omp_get_num_threads() : 0;
    TeamRole role;
    if (is_linked_with_openmp() && is_initial) {
        role.in_team = team_question();
    } else if (in_team) {
        role.leader = &initial_.recorder;
    }

    std::unique_lock lock{mutex_};
    Thread& thread = is_initial ? initial_ : reuse_or_create();
    most_recording_ = std::max(most_recording_, ++recording_);
    largest_team_ = std::max(largest_team_, team);
    publish_workers();
    lock.unlock();

    thread.admission = admission;
    thread.role = role;
    thread.seat.team = thread.led = nullptr;
    thread.counters = is_full ? counters_.open() : nullptr;
    thread.recorder.take_up(role, reader_of(thread.counters));
    return thread;
}

[[gnu::noinline]] void Threads::complete_admission(Thread& thread) {
    thread.admission = Admission::Full;
    if (has_openmp() && omp_in_parallel() != 0) {
        const int team = omp_get_num_threads();
        const std::scoped_lock lock{mutex_};
        largest_team_ = std::max(largest_team_, team);
        publish_workers();
    }
    if (thread.counters = counters_.open(); thread.counters != nullptr) {
        thread.recorder.take_up(thread.role, reader_of(thread.counters));
    }
}

Mishap Threads::retire_caller(Thread& thread) {
    const Mishap mishap = thread.recorder.retire();
    thread.counters = nullptr;

    const std::scoped_lock lock{mutex_};
    --recording_;
    if (&thread != &initial_) {
        thread.next_ended = nullptr;
        (ended_++ == 0 ? first_ended_ : last_ended_->next_ended) = &thread;
        last_ended_ = &thread;
    }
    return mishap;
}

/// Where no worker records, the team's size is what OpenMP would use, once the process has that
/// many threads: a program may be linked with OpenMP and not use it.
void Threads::note_openmp_threads() {
    // OpenMP may call malloc(), and a thread that waits within that may need our lock.
    const int team = has_openmp() && omp_in_parallel() == 0 ? omp_get_max_threads() : 0;
    const std::scoped_lock lock{mutex_};
    if (largest_team_ == 0 && team > openmp_threads_ && threads_in_process() >= team) {
        openmp_threads_ = team;
    }
    publish_workers();
}

void Threads::publish_workers() {
    int workers = largest_team_;
    if (workers == 0) {
        workers = std::max(most_recording_, openmp_threads_);
    }
    heap_.header().workers = static_cast<std::uint32_t>(workers);
}

} // namespace stepprof::runtime
