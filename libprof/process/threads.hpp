#pragma once

#include "dump/arena/thread_list.hpp"
#include "libprof/core/recorder.hpp"
#include "libprof/meters/calibration.hpp"
#include "libprof/meters/counters.hpp"
#include "libprof/process/known_addresses.hpp"
#include "libprof/process/team.hpp"

#include <mutex>

namespace stepprof::runtime {

/// How many ended threads keep a number and a tree of their own. After that a new thread carries on
/// with those of an ended one, so that memory does not grow with the number of threads ever made.
inline constexpr std::size_t kEndedThreadsKept = 256;

enum class Admission {
    /// For an event that may be within malloc() or a signal handler. It opens no counters.
    Cautious,
    Full,
};

struct Thread {
    Recorder recorder;
    KnownAddresses sites = {}; ///< Return addresses of MPI calls.
    KnownAddresses functions = {};
    KnownAddresses constructs = {}; ///< OpenMP's.
    std::unique_ptr<CounterSet> counters = nullptr;
    Admission admission = Admission::Full;
    TeamRole role = {};
    Seat seat = {};
    bridge::Team* led = nullptr;   ///< The innermost open team whose primary thread this is.
    bridge::Team* spare = nullptr; ///< The first of those that it has closed.
    std::uint32_t number = 0;
    Thread* next_ended = nullptr;
};

/// Gives each thread of the process a recorder, and shows it to the collector. Thread-safe.
/// Recorders are never destroyed, since a thread may record until the process is gone.
class Threads {
public:
    /// Thread 0 is the initial thread, whose time runs from `settings.origin` whether or not it
    /// ever records.
    Threads(arena::Heap& heap, const arena::Clock& clock, const Counters& counters,
            const Recorder::Settings& settings);

    /// For a thread's first event. Throws an Error if memory has run out.
    Thread& admit_caller(Admission admission);

    /// Makes up for what a cautious admission of the calling thread has left out.
    void complete_admission(Thread& thread);

    /// A team that is never destroyed. Throws if memory has run out.
    bridge::Team& create_team() { return *new bridge::Team{heap_, clock_}; }

    /// For the end of the calling thread.
    Mishap retire_caller(Thread& thread);

    /// Looks again at how many threads OpenMP would use, which the application may have changed.
    void note_openmp_threads();

private:
    Thread& create(Nanoseconds origin);
    Thread& reuse_or_create();
    void publish_workers();

    arena::Heap& heap_;
    RealTime clock_;
    const Counters& counters_;
    Recorder::Settings settings_;

    std::mutex mutex_;
    arena::ThreadList list_;
    Thread* first_ended_ = nullptr;
    Thread* last_ended_ = nullptr;
    std::size_t ended_ = 0;
    int recording_ = 0;
    int most_recording_ = 0;
    int largest_team_ = 0;
    int openmp_threads_ = 1;
    Thread& initial_;
};

} // namespace stepprof::runtime
