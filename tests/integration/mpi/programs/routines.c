/* Scenarios about the sizes of the other calls, for 2 ranks. */
#include "program.h"

#include <stddef.h>

/* Whatever MPI says that it ignores is null, or is an address that cannot be read. */
void ignored_arguments(int number) {
    start();
    const int* const unreadable = (const int*)sizeof(int); /* NOLINT(performance-no-int-to-ptr) */
    const int counts[] = {1, 2};
    const int places[] = {0, 1};
    const int even[] = {1, 1};
    const int byte_places[] = {0, 8};
    const MPI_Datatype types[] = {MPI_DOUBLE, MPI_DOUBLE};
    double values[4] = {rank + 1, rank + 1, rank + 1, rank + 1};
    void* const in_place = MPI_IN_PLACE; /* NOLINT(performance-no-int-to-ptr) */

    MPI_Allgather(in_place, -1, MPI_DATATYPE_NULL, values, 1, MPI_DOUBLE, WORLD);
    EXPECT(values[0] == 1 && values[1] == 2);
    MPI_Alltoallv(in_place, NULL, NULL, MPI_DATATYPE_NULL, values, even, places, MPI_DOUBLE, WORLD);
    MPI_Alltoallw(in_place, NULL, NULL, NULL, values, even, byte_places, types, WORLD);
    if (rank == 0) {
        MPI_Gatherv(in_place, -1, MPI_DATATYPE_NULL, values, counts, places, MPI_DOUBLE, 0, WORLD);
        MPI_Scatter(values, 2, MPI_DOUBLE, in_place, -1, MPI_DATATYPE_NULL, 0, WORLD);
        MPI_Scatterv(values, counts, places, MPI_DOUBLE, in_place, -1, MPI_DATATYPE_NULL, 0, WORLD);
    } else {
        MPI_Gatherv(values, 2, MPI_DOUBLE, NULL, unreadable, NULL, MPI_DATATYPE_NULL, 0, WORLD);
        MPI_Scatter(NULL, -1, MPI_DATATYPE_NULL, values, 2, MPI_DOUBLE, 0, WORLD);
        MPI_Scatterv(NULL, NULL, NULL, MPI_DATATYPE_NULL, values, 2, MPI_DOUBLE, 0, WORLD);
    }

    MPI_Request request;
    MPI_Send(values, 4, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(values, 4, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(values, 4, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    /* A call that fails returns its error, and has moved nothing. */
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    EXPECT(MPI_Ssend(&number, 1, MPI_DATATYPE_NULL, 0, 0, WORLD) != MPI_SUCCESS);
}

void windows_and_files(int number) {
    start();
    int exposed[4] = {0};
    const int own[3] = {number + rank, 0, 0};
    MPI_Win window;
    MPI_Win_create(exposed, sizeof exposed, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(own, 3, MPI_INT, 1 - rank, 0, 3, MPI_INT, window);
    MPI_Win_fence(0, window);
    EXPECT(exposed[0] == number + 1 - rank);
    MPI_Win_free(&window);

    MPI_File file;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, (MPI_Offset)16 * rank, exposed, 4, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    MPI_Comm circle;
    MPI_Request request;
    const int periodic = 1;
    MPI_Cart_create(WORLD, 1, &ranks, &periodic, 0, &circle);
    MPI_Ineighbor_allgather(own, 1, MPI_INT, exposed, 1, MPI_INT, circle, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Sends 11 and 12 bytes to the other rank, with MPI 4's routines where there are any. */
void newer_routines(int number) {
    start();
    char bytes[2][12] = {{(char)number}};
    const int other = 1 - rank;
#if MPI_VERSION >= 4
    MPI_Request request;
    MPI_Sendrecv_c(bytes[0], 11, MPI_BYTE, other, 0, bytes[1], 12, MPI_BYTE, other, 0, WORLD,
                   MPI_STATUS_IGNORE);
    MPI_Isendrecv(bytes[0], 12, MPI_BYTE, other, 0, bytes[1], 12, MPI_BYTE, other, 0, WORLD,
                  &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Bcast_init(bytes[0], 5, MPI_BYTE, 0, WORLD, MPI_INFO_NULL, &request);
    for (int lap = 0; lap < 3; ++lap) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
#else
    MPI_Sendrecv(bytes[0], 11, MPI_BYTE, other, 0, bytes[1], 12, MPI_BYTE, other, 0, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(bytes[0], 12, MPI_BYTE, other, 0, other, 0, WORLD, MPI_STATUS_IGNORE);
#endif
}
