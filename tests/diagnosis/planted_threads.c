/* Planted faults among threads. A pattern's name begins with omp- or pthread-. The barrier of the
   latter is not recorded. */

#include "plant.h"

#include <omp.h>
#include <pthread.h>

enum { kMostThreads = 64 };

/* The repair gives each thread a lock of its own. */
static void mutex_queue(Turn turn) {
    static pthread_mutex_t locks[kMostThreads]; /* In glibc, zeros are an unlocked mutex. */
    pthread_mutex_t* lock = &locks[turn.plan->faulty ? 0 : turn.self];
    pthread_mutex_lock(lock);
    guilty_work(turn, turn.plan->extra / 2);
    pthread_mutex_unlock(lock);
}

static void critical_queue(Turn turn) {
    if (turn.plan->faulty) {
#pragma omp critical
        guilty_work(turn, turn.plan->extra / 2);
    } else {
        guilty_work(turn, turn.plan->extra / 2);
    }
}

static void ordered_chain(Turn turn) {
#pragma omp for ordered schedule(static, 1) nowait
    for (int link = 0; link < turn.plan->workers; ++link) {
        if (turn.plan->faulty) {
#pragma omp ordered
            guilty_work(turn, turn.plan->extra / 2);
        } else {
            guilty_work(turn, turn.plan->extra / 2);
        }
    }
}

typedef struct {
    Turn turn;
    const Pattern* pattern;
    pthread_barrier_t* barrier;
} Hand;

static void* take_all_turns(void* argument) {
    Hand* hand = argument;
    const Plan* plan = hand->turn.plan;
    for (; hand->turn.step < plan->steps; ++hand->turn.step) {
        stepprof_begin(plan->step_name);
        hand->pattern->take(hand->turn);
        work_in(plan->work_name, plan->base);
        pthread_barrier_wait(hand->barrier);
        stepprof_end(plan->step_name);
        if (hand->turn.self == 0 && plan->dumps) {
            stepprof_dump("solve", hand->turn.step);
        }
    }
    return NULL;
}

static void run_pthreads(const Plan* plan, const Pattern* pattern) {
    pthread_barrier_t barrier;
    pthread_t threads[kMostThreads];
    Hand hands[kMostThreads];
    pthread_barrier_init(&barrier, NULL, (unsigned)plan->workers);
    stepprof_metadata("pattern", plan->pattern); /* The initial thread's time begins here. */
    for (int self = plan->workers - 1; self >= 0; --self) {
        hands[self] = (Hand){{plan, self, 0}, pattern, &barrier};
        if (self > 0) {
            pthread_create(&threads[self], NULL, take_all_turns, &hands[self]);
        }
    }
    take_all_turns(&hands[0]);
    for (int self = 1; self < plan->workers; ++self) {
        pthread_join(threads[self], NULL);
    }
}

static void run_openmp(const Plan* plan, const Pattern* pattern) {
    for (int step = 0; step < plan->steps; ++step) {
        stepprof_begin(plan->step_name);
#pragma omp parallel num_threads(plan->workers)
        {
            const Turn turn = {plan, omp_get_thread_num(), step};
            pattern->take(turn);
            work_in(plan->work_name, plan->base);
        }
        stepprof_end(plan->step_name);
        if (plan->dumps) {
            stepprof_dump("solve", step);
        }
    }
}

/* stepprof numbers threads as they come, so the culprit tells which it has become. */
static const Pattern* told_pattern;

static void take_and_tell(Turn turn) {
    if (is_culprit(turn) && turn.step == 0) {
        STEPPROF_VALUE("culprit", 1);
    }
    told_pattern->take(turn);
}

int main(int argc, char** argv) {
    static const Pattern patterns[] = {{"straggler", one_straggler},
                                       {"rising-work", rising_work},
                                       {"moving-straggler", moving_straggler},
                                       {"serial-section", serial_section},
                                       {"chain", ordered_chain},
                                       {"critical", critical_queue},
                                       {"mutex", mutex_queue},
                                       {"tiny-writes", tiny_writes},
                                       {"slowing", slowing},
                                       {NULL, NULL}};
    const Plan plan = read_plan(argc, argv);
    const char* dash = strchr(plan.pattern, '-');
    const Pattern telling = {"", take_and_tell};
    told_pattern = find_pattern(patterns, dash != NULL ? dash + 1 : "");
    if (strncmp(plan.pattern, "omp-", 4) == 0) {
        run_openmp(&plan, &telling);
    } else {
        run_pthreads(&plan, &telling);
    }
    return 0;
}
