#pragma once

// An OpenMP team, as the tool interface shows it.
//
// LLVM's runtime tells a worker that the barrier at a team's end is over only when it has the next
// team for it. So the primary thread ends the workers' regions, or serial time would be waiting.
// A worker parks at each barrier, which puts its recorder out of its own reach, and one
// compare-and-swap on its seat decides which of the two has the recorder next.

#include "libprof/core/recorder.hpp"

#include <atomic>
#include <vector>

namespace stepprof::runtime {
struct Thread;
} // namespace stepprof::runtime

namespace stepprof::bridge {

/// Its primary thread uses it for one team after another, and only that thread changes it.
class Team {
public:
    Team(arena::Heap& heap, const runtime::TimeSource& time);

    /// Notes the path that `primary` is on, before that begins the team's region.
    void open(const runtime::Thread& primary, arena::NameId region, const void* place,
              unsigned size);

    /// Makes the calling thread's next regions hang under that path.
    void seat(runtime::Thread& worker, unsigned number) noexcept;

    /// Ends the region on each worker that is parked in this team.
    void dismiss_workers() noexcept;

    [[nodiscard]] arena::NameId region() const noexcept { return region_; }
    [[nodiscard]] const void* place() const noexcept { return place_; }

    Team* next = nullptr; ///< In its primary thread's list of open teams, or of spare ones.

private:
    /// Has the path open, for the workers to copy. The primary thread's own recorder would not do:
    /// it moves on, and a worker's lacks the start of its path. The collector never sees this one.
    runtime::Recorder path_;
    arena::NameId region_ = arena::NameId::None;
    const void* place_ = nullptr;
    std::vector<std::atomic<runtime::Thread*>> workers_;
    std::size_t size_ = 0;
};

} // namespace stepprof::bridge

namespace stepprof::runtime {

/// A worker's place in a team. Only `claim` is for other threads.
struct Seat {
    /// Otherwise it is the address of the team that the worker is parked in.
    enum Claim : std::uintptr_t { Working, BeingDismissed, Dismissed };

    void park() noexcept;

    /// The worker has its recorder again. If it has been dismissed, `team` is then null.
    void unpark() noexcept;

    const bridge::Team* team = nullptr;
    NameId region = NameId::None; ///< The team's, which may have been opened again since.
    std::atomic<std::uintptr_t> claim{Working};
};

} // namespace stepprof::runtime
