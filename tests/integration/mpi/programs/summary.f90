program summary_of_job
    use mpi
    use stepprof
    use stepprof_mpi
    implicit none
    type(stepprof_summary) :: summary
    type(stepprof_spread) :: spread
    integer :: rank, error, status

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    if (rank == 1) then
        call stepprof_begin("solve")
        call stepprof_end("solve")
    end if
    call stepprof_reduce(MPI_COMM_WORLD, summary, status)
    if (stepprof_summary_find(summary, "solve  ", spread) .and. rank == 0) then
        print "(a, 5(1x, i0))", stepprof_spread_name(spread), status, &
            stepprof_summary_ranks(summary), spread%slowest_rank, spread%calls, spread%own_ns
    end if
    if (stepprof_summary_at(summary, 99, spread)) stop 1
    call stepprof_summary_publish(summary, "solve", 1)
    call stepprof_summary_free(summary)
    call MPI_Finalize(error)
end program
