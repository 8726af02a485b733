/* Scenarios about requests that fail, or whose handles are given out again. */
#include "program.h"

#include <stddef.h>

static char out[8];
static char in[100];

/* Receives from any source on it hold its table of peers, as they do not on MPI_COMM_WORLD. */
static MPI_Comm duplicate;

/* Rank 1 sends 8 and 3 bytes to rank 0, whose first wait for each is at fault. */
void failed_waits(int number) {
    start();
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_dup(WORLD, &duplicate);
    if (rank == 1) {
        MPI_Send(out, 8, MPI_BYTE, 0, 0, duplicate);
        MPI_Send(out, 3, MPI_BYTE, 0, 1, duplicate);
    } else {
        MPI_Request request;
        MPI_Irecv(in, 4, MPI_BYTE, MPI_ANY_SOURCE, 0, duplicate, &request);
        EXPECT(MPI_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS);

        /* MPICH refuses a null status, and keeps the request. To Open MPI it means "ignore". */
        MPI_Irecv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, 1, duplicate, &request);
        number = MPI_Wait(&request, NULL);
        EXPECT((number == MPI_SUCCESS) == (request == MPI_REQUEST_NULL));
        EXPECT(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    }
    MPI_Comm_free(&duplicate);
}

/* MPI calls it while it completes requests, so it does there what another thread might. */
static int send_meanwhile(void* state) {
    (void)state;
    MPI_Request request;
    MPI_Issend(out, 2, MPI_BYTE, 0, 1, duplicate, &request);
    MPI_Recv(in, 100, MPI_BYTE, 0, 1, duplicate, MPI_STATUS_IGNORE);
    return MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int leave_status(void* state, MPI_Status* status) {
    (void)state;
    (void)status;
    return MPI_SUCCESS;
}

static int ignore_cancel(void* state, int is_complete) {
    (void)state;
    (void)is_complete;
    return MPI_SUCCESS;
}

/* One rank. A send may get the handle of a receive whose MPI_Waitall has yet to return. */
void reused_handle(int number) {
    (void)number;
    start();
    MPI_Comm_dup(WORLD, &duplicate);
    MPI_Request requests[2];
    MPI_Irecv(in, 100, MPI_BYTE, 0, 0, duplicate, &requests[0]);
    MPI_Send(out, 5, MPI_BYTE, 0, 0, duplicate);
    MPI_Grequest_start(leave_status, send_meanwhile, ignore_cancel, NULL, &requests[1]);
    MPI_Grequest_complete(requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&duplicate);
}
