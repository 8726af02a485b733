#include "libprof/process/team.hpp"

#include "libprof/process/threads.hpp"

#include <sched.h>

namespace stepprof::bridge {

using runtime::Seat;
using runtime::Thread;

Team::Team(arena::Heap& heap, const runtime::TimeSource& time) : path_{heap, time, {}} {
    // Outside every team, a recorder offers its innermost region to the workers.
    path_.take_up({.in_team = []() noexcept { return 0; }}, {});
}

void Team::open(const Thread& primary, arena::NameId region, const void* place, unsigned size) {
    if (workers_.size() < size) {
        workers_ = std::vector<std::atomic<Thread*>>(size);
    }
    size_ = size;
    region_ = region;
    place_ = place;
    if (size > 1) {
        path_.retire();
        if (primary.seat.team != nullptr) {
            path_.inherit_open_regions(primary.seat.team->path_);
        }
        path_.inherit_open_regions(primary.recorder);
    }
}

void Team::seat(Thread& worker, unsigned number) noexcept {
    worker.seat.team = this;
    worker.seat.region = region_;
    if (number < size_ && workers_[number].load(std::memory_order_relaxed) != &worker) {
        workers_[number].store(&worker, std::memory_order_release);
    }
    if (worker.role.leader != &path_) {
        worker.role = {.leader = &path_};
        worker.recorder.catch_up();
        worker.recorder.take_up(worker.role, reader_of(worker.counters));
    }
}

/// An entry may be left from an earlier team. That thread is not parked in this one.
void Team::dismiss_workers() noexcept {
    for (const std::atomic<Thread*>& entry : std::span{workers_}.first(size_)) {
        Thread* worker = entry.load(std::memory_order_acquire);
        auto parked_here = reinterpret_cast<std::uintptr_t>(this);
        if (worker != nullptr &&
            worker->seat.claim.compare_exchange_strong(parked_here, Seat::BeingDismissed)) {
            worker->recorder.end_on_behalf(worker->seat.region);
            worker->seat.claim.store(Seat::Dismissed, std::memory_order_release);
        }
    }
}

} // namespace stepprof::bridge

namespace stepprof::runtime {

void Seat::park() noexcept {
    claim.store(reinterpret_cast<std::uintptr_t>(team), std::memory_order_release);
}

void Seat::unpark() noexcept {
    std::uintptr_t found = claim.load(std::memory_order_relaxed);
    while (found == BeingDismissed || !claim.compare_exchange_strong(found, Working)) {
        sched_yield(); // Another team has taken the worker before its last one has closed.
        found = claim.load(std::memory_order_relaxed);
    }
    if (found == Dismissed) {
        team = nullptr;
    }
}

} // namespace stepprof::runtime
