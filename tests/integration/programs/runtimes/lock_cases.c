/* It has a malloc() of its own with a lock that it cannot take twice, as many allocators have. */
#include "cases.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming) */
void* __libc_malloc(size_t size);

static pthread_mutex_t heap = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int allocating = 0;

__attribute__((visibility("default"))) void* malloc(size_t size) {
    EXPECT(++allocating == 1);
    pthread_mutex_lock(&heap);
    void* memory = __libc_malloc(size);
    pthread_mutex_unlock(&heap);
    --allocating;
    return memory;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static _Atomic pid_t waiter = 0;
static void (*waiters_job)(void);

static void* do_job(void* nothing) {
    waiter = gettid();
    errno = EDOM;
    waiters_job();
    EXPECT(errno == EDOM);
    return nothing;
}

/* Returns once the job has blocked. */
static pthread_t start_waiter(void (*job)(void)) {
    pthread_t thread = 0;
    waiter = 0;
    waiters_job = job;
    EXPECT(pthread_create(&thread, NULL, do_job, NULL) == 0);
    await_sleep(&waiter);
    return thread;
}

static void take_mutex(void) {
    EXPECT(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_unlock(&mutex) == 0);
}

static void take_to_read(void) {
    EXPECT(pthread_rwlock_rdlock(&shared) == 0 && pthread_rwlock_unlock(&shared) == 0);
}

static void take_to_write(void) {
    EXPECT(pthread_rwlock_wrlock(&shared) == 0 && pthread_rwlock_unlock(&shared) == 0);
}

static void waits(void) {
    for (int i = 0; i < 3; ++i) {
        pthread_mutex_lock(&mutex);
        const pthread_t thread = start_waiter(take_mutex);
        pthread_mutex_unlock(&mutex);
        pthread_join(thread, NULL);
    }
    for (int i = 0; i < 3; ++i) {
        pthread_rwlock_wrlock(&shared);
        const pthread_t thread = start_waiter(i == 0 ? take_to_write : take_to_read);
        pthread_rwlock_unlock(&shared);
        pthread_join(thread, NULL);
    }
    for (int i = 0; i < 1000; ++i) {
        take_mutex();
        take_to_read();
        take_to_write();
    }
}

static void make_mutex(int type, int robustness) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setrobust(&attributes, robustness);
    EXPECT(pthread_mutex_init(&mutex, &attributes) == 0);
}

static void kinds(void) {
    make_mutex(PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_STALLED);
    EXPECT(pthread_mutex_lock(&mutex) == 0);
    take_mutex();
    EXPECT(pthread_mutex_unlock(&mutex) == 0);
    EXPECT(pthread_mutex_unlock(&mutex) == EPERM);

    make_mutex(PTHREAD_MUTEX_ERRORCHECK, PTHREAD_MUTEX_STALLED);
    EXPECT(pthread_mutex_lock(&mutex) == 0);
    EXPECT(pthread_mutex_lock(&mutex) == EDEADLK);

    const struct timespec past = {0, 0};
    const struct timespec bad = {0, -1};
    make_mutex(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_STALLED);
    EXPECT(pthread_mutex_timedlock(&mutex, &past) == 0);
    EXPECT(pthread_mutex_timedlock(&mutex, &past) == ETIMEDOUT);
    EXPECT(pthread_rwlock_timedwrlock(&shared, &bad) == EINVAL);
}

static void* die_with_mutex(void* nothing) {
    static _Atomic pid_t initial;
    initial = getpid();
    EXPECT(pthread_mutex_lock(&mutex) == 0);
    waiter = gettid();
    await_sleep(&initial);
    return nothing;
}

static void robust(void) {
    make_mutex(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_ROBUST);
    pthread_t thread = 0;
    EXPECT(pthread_create(&thread, NULL, die_with_mutex, NULL) == 0);
    while (waiter == 0) {
        sched_yield();
    }
    EXPECT(pthread_mutex_lock(&mutex) == EOWNERDEAD && pthread_mutex_unlock(&mutex) == 0);
    for (int i = 0; i < 3; ++i) {
        EXPECT(pthread_mutex_lock(&mutex) == ENOTRECOVERABLE);
    }
}

static void allocate(void) {
    void* volatile memory = malloc(1);
    EXPECT(memory != NULL); /* NOLINT(clang-analyzer-unix.Malloc) */
}

static void in_malloc(void) {
    pthread_mutex_lock(&heap);
    const pthread_t thread = start_waiter(allocate);
    pthread_mutex_unlock(&heap);
    pthread_join(thread, NULL);
}

static void take_cancellably(void) {
    /* NOLINTNEXTLINE(concurrency-thread-canceltype-asynchronous) */
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    take_mutex();
}

static void cancel(void) {
    pthread_mutex_lock(&mutex);
    const pthread_t thread = start_waiter(take_cancellably);
    EXPECT(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
}

/* It runs before the constructors of all libraries. */
static void before_all(void) {
    const struct timespec past = {0, 0};
    EXPECT(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_timedlock(&mutex, &past) == ETIMEDOUT);
    EXPECT(pthread_mutex_unlock(&mutex) == 0 && write(STDOUT_FILENO, "", 0) == 0);
}
__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = before_all;

int main(int count, char** words) {
    static const struct Case cases[] = {{"waits", waits},   {"kinds", kinds},
                                        {"robust", robust}, {"malloc", in_malloc},
                                        {"cancel", cancel}, {NULL, NULL}};
    return run_case(cases, words[count > 0]);
}
