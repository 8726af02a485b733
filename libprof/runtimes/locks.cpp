// The wrappers of pthread locks. Each tries the lock first, and records a call only if it must
// wait.

#include "libprof/runtimes/wrapped.hpp"

#include <cerrno>

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace stepprof::runtimes;

constinit const Family stepprof::runtimes::kFamily{"locks", Category::Lock};

namespace {

/// In place of a try's result: the call is passed on, and not recorded.
constexpr int kUntried = -1;

/// A robust mutex is only looked at. Trying one that cannot be recovered leaves it locked in glibc,
/// and the next caller would wait for ever.
int try_mutex(pthread_mutex_t* mutex) {
    constexpr int robust = 16; // In glibc's word for the kind, which is part of its ABI.
    if ((__atomic_load_n(&mutex->__data.__kind, __ATOMIC_RELAXED) & robust) == 0) {
        return pthread_mutex_trylock(mutex);
    }
    const int owner = __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) & FUTEX_TID_MASK;
    return owner != 0 && owner != syscall(SYS_gettid) ? EBUSY : kUntried;
}

/// A bad time limit may be an error even if the lock is free.
bool is_valid(const timespec* limit, clockid_t clock = CLOCK_REALTIME) {
    return limit != nullptr && 0 <= limit->tv_nsec && limit->tv_nsec < stepprof::kSecond &&
           (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC);
}

/// Unless the try has taken the lock, the result is that of the routine itself.
template <Symbol symbol, class Function, class... Arguments>
[[gnu::always_inline]] inline int finish(int tried, Function* wrapper, Arguments... arguments) {
    if (tried == 0) [[likely]] {
        return 0;
    }
    return tried == EBUSY ? timed<symbol>(wrapper, arguments...)
                          : wrapped<symbol>().next(wrapper)(arguments...);
}

} // namespace

// NOLINTBEGIN(*-parameter-name): the C library's are reserved
#pragma GCC visibility push(default)
extern "C" {

extern const bool stepprof_has_locks = true;

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
    return finish<"pthread_mutex_lock">(try_mutex(mutex), pthread_mutex_lock, mutex);
}

int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* limit) noexcept {
    const int tried = is_valid(limit) ? try_mutex(mutex) : kUntried;
    return finish<"pthread_mutex_timedlock">(tried, pthread_mutex_timedlock, mutex, limit);
}

int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                            const timespec* limit) noexcept {
    const int tried = is_valid(limit, clock) ? try_mutex(mutex) : kUntried;
    return finish<"pthread_mutex_clocklock">(tried, pthread_mutex_clocklock, mutex, clock, limit);
}

int pthread_rwlock_rdlock(pthread_rwlock_t* lock) noexcept {
    return finish<"pthread_rwlock_rdlock">(pthread_rwlock_tryrdlock(lock), pthread_rwlock_rdlock,
                                           lock);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t* lock, const timespec* limit) noexcept {
    const int tried = is_valid(limit) ? pthread_rwlock_tryrdlock(lock) : kUntried;
    return finish<"pthread_rwlock_timedrdlock">(tried, pthread_rwlock_timedrdlock, lock, limit);
}

int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t clock,
                               const timespec* limit) noexcept {
    const int tried = is_valid(limit, clock) ? pthread_rwlock_tryrdlock(lock) : kUntried;
    return finish<"pthread_rwlock_clockrdlock">(tried, pthread_rwlock_clockrdlock, lock, clock,
                                                limit);
}

int pthread_rwlock_wrlock(pthread_rwlock_t* lock) noexcept {
    return finish<"pthread_rwlock_wrlock">(pthread_rwlock_trywrlock(lock), pthread_rwlock_wrlock,
                                           lock);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t* lock, const timespec* limit) noexcept {
    const int tried = is_valid(limit) ? pthread_rwlock_trywrlock(lock) : kUntried;
    return finish<"pthread_rwlock_timedwrlock">(tried, pthread_rwlock_timedwrlock, lock, limit);
}

int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t clock,
                               const timespec* limit) noexcept {
    const int tried = is_valid(limit, clock) ? pthread_rwlock_trywrlock(lock) : kUntried;
    return finish<"pthread_rwlock_clockwrlock">(tried, pthread_rwlock_clockwrlock, lock, clock,
                                                limit);
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(*-parameter-name)
