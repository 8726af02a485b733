! The same calls through mpif.h, `use mpi` or `use mpi_f08`, for 2 ranks.
program bindings
#if BINDING == 8
    use mpi_f08
#elif BINDING == 90
    use mpi
#endif
    implicit none
#if BINDING == 77
    include 'mpif.h'
#endif
#if BINDING == 8
    type(MPI_Comm) :: reversed
    type(MPI_Request) :: requests(2)
#else
    integer :: reversed, requests(2)
#endif
    integer :: rank, i, error, total(1), inbox(25), outbox(25), length
    character(len=MPI_MAX_OBJECT_NAME) :: name

#if BINDING == 8
    call MPI_Init()
#else
    call MPI_Init(error)
#endif
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    do i = 1, 10
        call MPI_Barrier(MPI_COMM_WORLD, error)
    end do
    total = rank + 1
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, error)
    call MPI_Comm_set_name(reversed, 'backwards', error)
    call MPI_Comm_get_name(reversed, name, length, error)

    outbox = 42
    if (rank == 1) then
        do i = 1, 3
            call MPI_Send(outbox, i, MPI_INTEGER, 1, i, reversed, error)
        end do
    else
        call MPI_Recv(inbox, 25, MPI_INTEGER, MPI_ANY_SOURCE, 1, reversed, MPI_STATUS_IGNORE, error)
        requests(1) = MPI_REQUEST_NULL
        call MPI_Irecv(inbox, 25, MPI_INTEGER, MPI_ANY_SOURCE, 2, reversed, requests(2), error)
        call MPI_Waitany(2, requests, i, MPI_STATUS_IGNORE, error)
        call MPI_Irecv(inbox, 25, MPI_INTEGER, MPI_ANY_SOURCE, 3, reversed, requests(2), error)
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
        print '(i0, 1x, i0, 1x, a)', total(1), inbox(3), name(:length)
    end if
    call MPI_Finalize(error)
end program
