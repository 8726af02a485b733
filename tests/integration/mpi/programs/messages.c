/* Scenarios about point-to-point messages. Each region holds one case. */
#include "program.h"

#include <pthread.h>
#include <stddef.h>

static char out[256];
static char in[8][256];

static void send_to(int peer, int bytes, int tag, MPI_Comm comm) {
    MPI_Send(out, bytes, MPI_BYTE, peer, tag, comm);
}

static void receive_eight(void) {
    MPI_Request request;
    MPI_Status status;
    int flag = 0;

    STEPPROF_BEGIN("ignored");
    MPI_Recv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
    STEPPROF_END("ignored");

    STEPPROF_BEGIN("across");
    MPI_Irecv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    stepprof_dump("posted", 0);
    MPI_Wait(&request, &status);
    EXPECT(status.MPI_SOURCE == 1 && status.MPI_TAG == 1);
    STEPPROF_END("across");

    STEPPROF_BEGIN("cancelled");
    MPI_Irecv(in, 100, MPI_BYTE, 1, 99, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &flag);
    EXPECT(flag);
    STEPPROF_END("cancelled");
}

/* Rank 1 sends 8 bytes at a time to rank 0, which has room for 100. */
void statuses(int number) {
    start();
    if (rank == 0) {
        receive_eight();
    } else {
        send_to(0, 8, 0, WORLD);
        send_to(0, 8, 1, WORLD);
    }
    STEPPROF_SCOPE("persistent");
    MPI_Request request;
    if (rank == 0) {
        MPI_Recv_init(in, 100, MPI_BYTE, MPI_ANY_SOURCE, 2, WORLD, &request);
    } else {
        MPI_Send_init(out, 8, MPI_BYTE, 0, 2, WORLD, &request);
    }
    for (int step = 1; step <= number; ++step) {
        step % 2 == 0 ? MPI_Start(&request) : MPI_Startall(1, &request);
        stepprof_dump("started", step);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* It is inactive now. */
    }
    MPI_Request_free(&request);
}

/* Returns how many of the four have completed. */
static int complete(int way, MPI_Request* requests) {
    int flag = 0;
    int indices[4];
    MPI_Status room[4];
    switch (way) {
    case 0:
        return MPI_Waitall(4, requests, MPI_STATUSES_IGNORE), 3;
    case 1:
        return MPI_Testall(4, requests, &flag, room), flag ? 3 : 0;
    case 2:
        return MPI_Waitany(4, requests, indices, MPI_STATUS_IGNORE), 1;
    case 3:
        return MPI_Testany(4, requests, indices, &flag, room), flag;
    case 4:
        return MPI_Waitsome(4, requests, &flag, indices, MPI_STATUSES_IGNORE), flag;
    case 5:
        return MPI_Testsome(4, requests, &flag, indices, room), flag;
    default:
        for (int i = 1; i < 4; ++i) {
            for (flag = 0; !flag;) {
                MPI_Test(&requests[i], &flag, MPI_STATUS_IGNORE);
            }
        }
        return 3;
    }
}

/* One rank sends itself 1 and 20 bytes, and completes the receives in each way. */
void completions(int number) {
    static const char* const kWays[] = {"waitall",  "testall",  "waitany", "testany",
                                        "waitsome", "testsome", "test"};
    start();
    MPI_Request requests[4] = {MPI_REQUEST_NULL};
    for (int way = 0; way < 7; ++way) {
        stepprof_begin(kWays[way]);
        MPI_Irecv(in[0], 100, MPI_BYTE, 0, 0, WORLD, &requests[1]);
        MPI_Irecv(in[1], 100, MPI_BYTE, 0, 1, WORLD, &requests[3]);
        MPI_Isend(out, 20, MPI_BYTE, 0, 1, WORLD, &requests[2]);
        send_to(0, 1, 0, WORLD);
        for (int done = 0; done < 3; done += complete(way, requests)) {
        }
        stepprof_end(kWays[way]);
    }

    STEPPROF_SCOPE("matched");
    MPI_Message message;
    MPI_Isend(out, 1, MPI_BYTE, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(out, 20, MPI_BYTE, 0, 1, MPI_COMM_SELF, &requests[1]);
    MPI_Mprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 100, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    for (number = 0; !number;) {
        MPI_Improbe(0, 1, MPI_COMM_SELF, &number, &message, MPI_STATUS_IGNORE);
    }
    MPI_Imrecv(in, 100, MPI_BYTE, &message, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

/* Rank 0 of a communicator in this order sends to its rank 1, which frees it before it waits. */
static void send_within(const char* region, int key) {
    stepprof_begin(region);
    MPI_Comm comm;
    MPI_Request request = MPI_REQUEST_NULL;
    int own = 0;
    MPI_Comm_split(WORLD, 0, key, &comm);
    MPI_Comm_rank(comm, &own);
    if (own == 0) {
        send_to(1, 5, 0, comm);
    } else if (own == 1) {
        MPI_Irecv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, 0, comm, &request);
    }
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    stepprof_end(region);
}

/* For 3 ranks. The second communicator is likely to get the handle of the first. */
void communicators(int number) {
    start();
    send_within("reversed", -rank);
    send_within("rotated", (rank + 2) % 3);

    STEPPROF_SCOPE("inter");
    MPI_Comm half;
    MPI_Comm inter;
    MPI_Datatype strided; /* 3 blocks of 2 ints, spread over 48 bytes */
    MPI_Comm_split(WORLD, rank == 0, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 0 ? 1 : 0, 0, &inter);
    MPI_Type_vector(3, 2, 5, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    if (rank == 0) {
        MPI_Send(out, 2, strided, 1, 0, inter);
    } else if (rank == 2) {
        MPI_Recv(in, 4, strided, MPI_ANY_SOURCE, 0, inter, MPI_STATUS_IGNORE);
    }
    const int root = rank == 0 ? 0 : (rank == 1 ? MPI_ROOT : MPI_PROC_NULL);
    MPI_Gather(&number, 1, rank == 0 ? MPI_INT : MPI_DATATYPE_NULL, in, 1,
               rank == 1 ? MPI_INT : MPI_DATATYPE_NULL, root, inter);
}

static int laps;
static MPI_Comm duplicate;

/* Thread t sends t + 1 bytes at a time to its own rank. */
static void* exchange(void* buffer) {
    const int thread = (int)(((char*)buffer - in[0]) / (ptrdiff_t)sizeof in[0]);
    for (int lap = 0; lap < laps; ++lap) {
        MPI_Request requests[2];
        MPI_Irecv(buffer, 100, MPI_BYTE, MPI_ANY_SOURCE, thread, duplicate, &requests[0]);
        MPI_Isend(out, thread + 1, MPI_BYTE, rank, thread, duplicate, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return NULL;
}

void threads(int number) {
    int level = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    EXPECT(level == MPI_THREAD_MULTIPLE);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_dup(WORLD, &duplicate);
    laps = number;
    pthread_t team[4];
    for (int thread = 0; thread < 4; ++thread) {
        pthread_create(&team[thread], NULL, exchange, in[thread]);
    }
    for (int thread = 0; thread < 4; ++thread) {
        stepprof_dump("solve", thread);
        pthread_join(team[thread], NULL);
    }
}

/* For 2 ranks. Each message has a size of its own, so ends that are paired wrongly differ. */
void crossed(int number) {
    start();
    MPI_Comm twins[2];
    MPI_Request requests[2];
    MPI_Comm_dup(WORLD, &twins[0]);
    MPI_Comm_dup(WORLD, &twins[1]);
    if (rank == 0) {
        MPI_Isend(out, 1, MPI_BYTE, 1, 0, twins[0], &requests[0]);
        MPI_Isend(out, 2, MPI_BYTE, 1, 0, twins[1], &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Barrier(twins[0]);
        send_to(1, 3, 0, twins[0]);
        send_to(1, 4, 0, twins[0]);
        stepprof_dump("cross", 1);
        send_to(1, 5, 0, twins[0]);
    } else {
        MPI_Irecv(in[0], 100, MPI_BYTE, 0, 0, twins[1], &requests[0]);
        MPI_Recv(in[1], 100, MPI_BYTE, 0, 0, twins[0], MPI_STATUS_IGNORE);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Irecv(in[0], 100, MPI_BYTE, 0, 0, twins[0], &requests[0]);
        MPI_Cancel(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Barrier(twins[0]);
        MPI_Irecv(in[0], 100, MPI_BYTE, 0, 0, twins[0], &requests[0]);
        MPI_Irecv(in[1], 100, MPI_BYTE, 0, 0, twins[0], &requests[1]);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        stepprof_dump("cross", 1);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Recv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, twins[0], MPI_STATUS_IGNORE);
    }
    stepprof_dump("cross", 2);
    MPI_Bcast(&number, 1, MPI_INT, 1, twins[1]);
}
