/* Planted faults among MPI ranks. In each step the pattern comes first, then sound work, then a
 * barrier. */

#include "plant.h"

#include <mpi.h>

enum { kMostRanks = 64 };

static int next_of(Turn turn, int rank) {
    return (rank + 1) % turn.plan->workers;
}

/* The repair takes the work off the critical path. */
static void other_work(Turn turn, int has_it) {
    if (has_it && turn.plan->faulty) {
        guilty_work(turn, turn.plan->extra);
    }
}

static void receive_from(int rank) {
    int word = 0;
    MPI_Recv(&word, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void send_to(int rank) {
    const int word = 0;
    MPI_Send(&word, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
}

static void late_sender(Turn turn) {
    other_work(turn, is_culprit(turn));
    if (is_culprit(turn)) {
        send_to(next_of(turn, turn.self));
    } else if (turn.self == next_of(turn, turn.plan->culprit)) {
        receive_from(turn.plan->culprit);
    }
}

static void late_receiver(Turn turn) {
    other_work(turn, is_culprit(turn));
    if (is_culprit(turn)) {
        receive_from(next_of(turn, turn.self));
    } else if (turn.self == next_of(turn, turn.plan->culprit)) {
        MPI_Ssend(&turn.step, 1, MPI_INT, turn.plan->culprit, 0, MPI_COMM_WORLD);
    }
}

static void polled_sender(Turn turn) {
    other_work(turn, is_culprit(turn));
    if (is_culprit(turn)) {
        send_to(next_of(turn, turn.self));
    } else if (turn.self == next_of(turn, turn.plan->culprit)) {
        STEPPROF_SCOPE("poll");
        const struct timespec pause = {0, 100000};
        int has_come = 0;
        do {
            MPI_Iprobe(turn.plan->culprit, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
        } while (!has_come && nanosleep(&pause, NULL) == 0);
        receive_from(turn.plan->culprit);
    }
}

static void straggler_at_all_to_all(Turn turn) {
    int out[kMostRanks] = {0};
    int in[kMostRanks];
    one_straggler(turn);
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, MPI_COMM_WORLD);
}

static void late_broadcast(Turn turn) {
    other_work(turn, is_culprit(turn));
    MPI_Bcast(&turn.step, 1, MPI_INT, turn.plan->culprit, MPI_COMM_WORLD);
}

static void late_scatter(Turn turn) {
    int out[kMostRanks] = {0};
    other_work(turn, is_culprit(turn));
    MPI_Scatter(out, 1, MPI_INT, &turn.step, 1, MPI_INT, turn.plan->culprit, MPI_COMM_WORLD);
}

/* In these two the plan's culprit is the root, and all the others are late. */
static void early_reduce(Turn turn) {
    int sum = 0;
    other_work(turn, !is_culprit(turn));
    MPI_Reduce(&turn.step, &sum, 1, MPI_INT, MPI_SUM, turn.plan->culprit, MPI_COMM_WORLD);
}

static void early_gather(Turn turn) {
    int in[kMostRanks];
    other_work(turn, !is_culprit(turn));
    MPI_Gather(&turn.step, 1, MPI_INT, in, 1, MPI_INT, turn.plan->culprit, MPI_COMM_WORLD);
}

static void chain(Turn turn) {
    const int is_chained = turn.plan->faulty;
    if (is_chained && turn.self > 0) {
        receive_from(turn.self - 1);
    }
    guilty_work(turn, turn.plan->extra / 2);
    if (is_chained && turn.self + 1 < turn.plan->workers) {
        send_to(turn.self + 1);
    }
}

static void send_pieces(Turn turn, long pieces, long size) {
    static char buffer[1 << 26];
    const int receiver = next_of(turn, turn.plan->culprit);
    stepprof_begin(turn.plan->guilty_name);
    for (long piece = 0; piece < pieces; ++piece) {
        if (is_culprit(turn)) {
            MPI_Send(buffer, (int)size, MPI_CHAR, receiver, 0, MPI_COMM_WORLD);
        } else if (turn.self == receiver) {
            MPI_Recv(buffer, (int)size, MPI_CHAR, turn.plan->culprit, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        }
    }
    stepprof_end(turn.plan->guilty_name);
}

static void tiny_messages(Turn turn) {
    const long pieces = 2 * turn.plan->extra;
    send_pieces(turn, turn.plan->faulty ? pieces : 1, turn.plan->faulty ? 1 : pieces);
}

static void huge_messages(Turn turn) {
    send_pieces(turn, 7, turn.plan->faulty ? 850 * turn.plan->extra : 4096);
}

/* The repair lets each client do the work of its own request. */
static void server(Turn turn) {
    const Plan* plan = turn.plan;
    for (int served = 1; is_culprit(turn) && served < plan->workers; ++served) {
        MPI_Status status;
        int request = 0;
        MPI_Recv(&request, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        if (plan->faulty) {
            guilty_work(turn, plan->extra / 2);
        }
        send_to(status.MPI_SOURCE);
    }
    if (!is_culprit(turn)) {
        send_to(plan->culprit);
        receive_from(plan->culprit);
    }
    if (!plan->faulty) {
        guilty_work(turn, plan->extra / 2);
    }
}

int main(int argc, char** argv) {
    static const Pattern patterns[] = {{"late-sender", late_sender},
                                       {"late-receiver", late_receiver},
                                       {"polled-sender", polled_sender},
                                       {"straggler", one_straggler},
                                       {"straggler-at-all-to-all", straggler_at_all_to_all},
                                       {"rising-work", rising_work},
                                       {"late-broadcast", late_broadcast},
                                       {"late-scatter", late_scatter},
                                       {"early-reduce", early_reduce},
                                       {"early-gather", early_gather},
                                       {"chain", chain},
                                       {"moving-straggler", moving_straggler},
                                       {"tiny-messages", tiny_messages},
                                       {"huge-messages", huge_messages},
                                       {"server", server},
                                       {"serial-section", serial_section},
                                       {"tiny-writes", tiny_writes},
                                       {"huge-writes", huge_writes},
                                       {"slowing", slowing},
                                       {"tiny-regions", tiny_regions},
                                       {"repeated-work", repeated_work},
                                       {NULL, NULL}};
    Plan plan = read_plan(argc, argv);
    const Pattern* pattern = find_pattern(patterns, plan.pattern);
    const long all_work = plan.base * plan.workers;
    Turn turn = {&plan, 0, 0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &turn.self);
    MPI_Comm_size(MPI_COMM_WORLD, &plan.workers);
    /* With STEPS below 0 it runs until it is told to stop. */
    for (turn.step = 0; turn.step != plan.steps && !(plan.steps < 0 && stepprof_stop_requested());
         ++turn.step) {
        stepprof_begin(plan.step_name);
        pattern->take(turn);
        work_in(plan.work_name, all_work / plan.workers);
        MPI_Barrier(MPI_COMM_WORLD);
        stepprof_end(plan.step_name);
        if (plan.dumps) {
            stepprof_dump("solve", turn.step);
        }
    }
    MPI_Finalize();
    return 0;
}
