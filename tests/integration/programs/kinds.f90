! Passes the module padded texts, numbers of each kind, and calls from several threads.
program kinds
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use stepprof
    implicit none
    character(len=400) :: padded = "outer"
    integer :: i, dumped = -1, flushed = -1, found = -1
    type(stepprof_figures) :: figures

    call stepprof_begin(padded)
    !$omp parallel do num_threads(2)
    do i = 1, 1000
        call stepprof_begin("two words   ")
        call stepprof_end("two words")
    end do
    do i = 255, 256
        call stepprof_begin(repeat("x", i) // "  ")
        call stepprof_end(repeat("x", i))
    end do
    call stepprof_end("outer")

    call stepprof_query(padded, figures)
    if (figures%calls /= 1 .or. figures%inclusive_ns <= figures%exclusive_ns) stop 1
    call stepprof_query("absent", figures, found)
    if (found /= STEPPROF_ERROR_NOT_FOUND .or. figures%calls /= 0) stop 2

    call stepprof_value(padded, 1)
    call stepprof_value("outer", 2_int64**33)
    call stepprof_value("outer", 0.5)
    call stepprof_value("outer", 0.25_real64)
    call stepprof_metadata("text ", padded)
    call stepprof_metadata("small", 12)
    call stepprof_metadata("large", -huge(1_int64))
    call stepprof_dump(padded, 1)
    call stepprof_dump("late", 2_int64**40, dumped)
    call stepprof_flush()
    call stepprof_flush(status=flushed)
    print "(4l1)", dumped == STEPPROF_OK, flushed == STEPPROF_OK, stepprof_stop_requested(), &
        nint(stepprof_actuator(padded, 2.0_real64, 1.0_real64, 3.0_real64)) == 2
end program
