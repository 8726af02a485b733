/* MPI, OpenMP and I/O in one program, which knows nothing of stepprof. */
#include <mpi.h>
#include <unistd.h>

int main(void) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
#pragma omp parallel num_threads(2)
    fsync(-1);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
