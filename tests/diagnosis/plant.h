#pragma once

/* What the programs with planted faults share. Work is a sleep, so they need no core for each
 * worker. */

#include <stepprof/stepprof.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Usage: PROGRAM PATTERN faulty|repaired WORKERS CULPRIT STEPS BASE_US EXTRA_US STEP WORK GUILTY
 * [nodump] */
typedef struct {
    const char* pattern;
    int faulty;
    int workers;
    int culprit;
    int steps;
    long base;  /* The sound work of each worker in a step. */
    long extra; /* The size of the fault. */
    const char* step_name;
    const char* work_name;
    const char* guilty_name; /* The region that a diagnosis has to name. */
    int dumps;
} Plan;

/* One worker's part in one step. */
typedef struct {
    const Plan* plan;
    int self;
    int step;
} Turn;

typedef struct {
    const char* name;
    void (*take)(Turn turn);
} Pattern;

static inline Plan read_plan(int argc, char** argv) {
    if (argc < 11) {
        puts("too few arguments");
        _exit(2);
    }
    long numbers[5];
    for (int i = 0; i < 5; ++i) {
        numbers[i] = strtol(argv[3 + i], NULL, 10);
    }
    const Plan plan = {argv[1],         strcmp(argv[2], "faulty") == 0,
                       (int)numbers[0], (int)numbers[1],
                       (int)numbers[2], numbers[3],
                       numbers[4],      argv[8],
                       argv[9],         argv[10],
                       argc == 11};
    return plan;
}

/* The table ends with a null name. */
static inline const Pattern* find_pattern(const Pattern* table, const char* name) {
    for (; table->name != NULL; ++table) {
        if (strcmp(table->name, name) == 0) {
            return table;
        }
    }
    puts("no such pattern");
    _exit(2);
}

static inline void work_in(const char* region, long microseconds) {
    struct timespec left = {microseconds / 1000000, microseconds % 1000000 * 1000};
    stepprof_begin(region);
    while (nanosleep(&left, &left) != 0) {
    }
    stepprof_end(region);
}

static inline void guilty_work(Turn turn, long microseconds) {
    work_in(turn.plan->guilty_name, microseconds);
}

static inline int is_culprit(Turn turn) {
    return turn.self == turn.plan->culprit;
}

/* The repair shares the extra work among all. */
static inline void straggle(Turn turn, int straggler) {
    const Plan* plan = turn.plan;
    const long extra = turn.self == straggler ? plan->extra : 0;
    guilty_work(turn, plan->base + (plan->faulty ? extra : plan->extra / plan->workers));
}

static inline void one_straggler(Turn turn) {
    straggle(turn, turn.plan->culprit);
}

static inline void moving_straggler(Turn turn) {
    straggle(turn, (turn.plan->culprit + turn.step) % turn.plan->workers);
}

static inline void rising_work(Turn turn) {
    const Plan* plan = turn.plan;
    const int place = (turn.self - plan->culprit - 1 + plan->workers) % plan->workers;
    guilty_work(turn,
                plan->extra / plan->workers * (plan->faulty ? 1 + (2 * place) : plan->workers));
}

static inline void serial_section(Turn turn) {
    if (!turn.plan->faulty || is_culprit(turn)) {
        guilty_work(turn, turn.plan->extra / (turn.plan->faulty ? 1 : turn.plan->workers));
    }
}

static inline void slowing(Turn turn) {
    const Plan* plan = turn.plan;
    guilty_work(turn, plan->base + (plan->faulty ? 2 * plan->extra * turn.step / plan->steps : 0));
}

static inline void write_pieces(Turn turn, long pieces, size_t size) {
    static char zeros[1 << 22];
    if (is_culprit(turn)) {
        stepprof_begin(turn.plan->guilty_name);
        const int file = open("planted.out", O_WRONLY | O_CREAT, 0600);
        for (long piece = 0; piece < pieces; ++piece) {
            if (pwrite(file, zeros, size, size < 4096 ? piece * (long)size : 0) < 0) {
                _exit(1);
            }
        }
        close(file);
        stepprof_end(turn.plan->guilty_name);
    }
}

static inline void tiny_writes(Turn turn) {
    const long pieces = turn.plan->extra;
    write_pieces(turn, turn.plan->faulty ? pieces : 1, turn.plan->faulty ? 8 : 8 * (size_t)pieces);
}

static inline void huge_writes(Turn turn) {
    write_pieces(turn, turn.plan->faulty ? turn.plan->extra / 300 : 1,
                 turn.plan->faulty ? 1 << 22 : 1 << 13);
}

static inline void tiny_regions(Turn turn) {
    for (long call = 0; is_culprit(turn) && call < (turn.plan->faulty ? 20 * turn.plan->extra : 1);
         ++call) {
        STEPPROF_SCOPE("tiny");
    }
}

/* Each worker does all of it, however many there are. */
static inline void repeated_work(Turn turn) {
    guilty_work(turn, turn.plan->extra / (turn.plan->faulty ? 1 : turn.plan->workers));
}
