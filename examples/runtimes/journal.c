/* Threads that share a journal, and keep its lock while they are slow:
 *
 *     stepprof run --locks -o run -- journal && stepprof report run --by thread */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { kWriters = 4, kEntriesEach = 10 };

static pthread_mutex_t journal = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t round_begins;
static int entries = 0;

static void* add_entries(void* nothing) {
    for (int entry = 0; entry < kEntriesEach; ++entry) {
        pthread_barrier_wait(&round_begins);
        pthread_mutex_lock(&journal);
        usleep(5000); /* A slow device. */
        ++entries;
        pthread_mutex_unlock(&journal);
    }
    return nothing;
}

int main(void) {
    pthread_t writers[kWriters];
    pthread_barrier_init(&round_begins, NULL, kWriters);
    for (int i = 0; i < kWriters; ++i) {
        if (pthread_create(&writers[i], NULL, add_entries, NULL) != 0) {
            return 1;
        }
    }
    for (int i = 0; i < kWriters; ++i) {
        pthread_join(writers[i], NULL);
    }
    printf("%d entries\n", entries);
    return 0;
}
