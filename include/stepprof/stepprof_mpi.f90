! stepprof_mpi.h for Fortran 2003 and later. Compile this file with your program, after
! stepprof.f90, and link the MPI wrappers. With mpi_f08, a communicator is given as comm%MPI_VAL.
module stepprof_mpi
    use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_int, c_int32_t, c_int64_t, &
                                           c_null_char, c_null_ptr, c_ptr, c_size_t
    use stepprof, only: STEPPROF_OK
    implicit none
    private

    public :: stepprof_reduce, stepprof_summary_ranks, stepprof_summary_find, stepprof_summary_at
    public :: stepprof_spread_name, stepprof_summary_publish, stepprof_summary_free

    integer, parameter, public :: STEPPROF_ERROR_MPI = 6

    type, public :: stepprof_summary
        type(c_ptr), private :: handle = c_null_ptr
    end type

    ! As in C, so positions and ranks count from 0.
    type, bind(c), public :: stepprof_spread
        type(c_ptr) :: name
        integer(c_int32_t) :: parent, ranks, fastest_rank, slowest_rank
        integer(c_int64_t) :: calls, min_ns, mean_ns, max_ns, own_ns, reserved(4)
    end type

    interface stepprof_summary_publish
        module procedure publish_int64, publish_int32
    end interface

    interface
        integer(c_int) function c_reduce(comm, summary) bind(c, name="stepprof_reduce_fortran")
            import :: c_int, c_ptr
            integer(c_int), value :: comm
            type(c_ptr), intent(out) :: summary
        end function

        integer(c_int) function c_ranks(summary) bind(c, name="stepprof_summary_ranks")
            import :: c_int, c_ptr
            type(c_ptr), value :: summary
        end function

        integer(c_int) function c_find(summary, path, spread) bind(c, name="stepprof_summary_find")
            import :: c_char, c_int, c_ptr, stepprof_spread
            type(c_ptr), value :: summary
            character(kind=c_char), intent(in) :: path(*)
            type(stepprof_spread), intent(out) :: spread
        end function

        integer(c_int) function c_at(summary, position, spread) bind(c, name="stepprof_summary_at")
            import :: c_int, c_ptr, stepprof_spread
            type(c_ptr), value :: summary
            integer(c_int), value :: position
            type(stepprof_spread), intent(out) :: spread
        end function

        integer(c_int) function c_publish(summary, phase, step) &
            bind(c, name="stepprof_summary_publish")
            import :: c_char, c_int, c_int64_t, c_ptr
            type(c_ptr), value :: summary
            character(kind=c_char), intent(in) :: phase(*)
            integer(c_int64_t), value :: step
        end function

        subroutine c_free(summary) bind(c, name="stepprof_summary_free")
            import :: c_ptr
            type(c_ptr), value :: summary
        end subroutine

        integer(c_size_t) function c_length(text) bind(c, name="strlen")
            import :: c_ptr, c_size_t
            type(c_ptr), value :: text
        end function
    end interface

contains

    ! Collective. It frees what the summary held before.
    recursive subroutine stepprof_reduce(comm, summary, status)
        integer, intent(in) :: comm
        type(stepprof_summary), intent(inout) :: summary
        integer, intent(out), optional :: status
        integer(c_int) :: code
        call stepprof_summary_free(summary)
        code = c_reduce(int(comm, c_int), summary%handle)
        if (present(status)) status = int(code)
    end subroutine

    recursive integer function stepprof_summary_ranks(summary)
        type(stepprof_summary), intent(in) :: summary
        stepprof_summary_ranks = int(c_ranks(summary%handle))
    end function

    ! Whether there is such a path, as in "step/forces".
    recursive logical function stepprof_summary_find(summary, path, spread)
        type(stepprof_summary), intent(in) :: summary
        character(len=*), intent(in) :: path
        type(stepprof_spread), intent(out) :: spread
        stepprof_summary_find = &
            c_find(summary%handle, trim(path) // c_null_char, spread) == STEPPROF_OK
    end function

    recursive logical function stepprof_summary_at(summary, position, spread)
        type(stepprof_summary), intent(in) :: summary
        integer, intent(in) :: position
        type(stepprof_spread), intent(out) :: spread
        stepprof_summary_at = c_at(summary%handle, int(position, c_int), spread) == STEPPROF_OK
    end function

    ! For as long as its summary lasts.
    recursive function stepprof_spread_name(spread) result(name)
        type(stepprof_spread), intent(in) :: spread
        character(len=:), allocatable :: name
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(spread%name, letters, [c_length(spread%name)])
        name = transfer(letters, repeat(" ", size(letters)))
    end function

    recursive subroutine publish_int64(summary, phase, step, status)
        type(stepprof_summary), intent(in) :: summary
        character(len=*), intent(in) :: phase
        integer(c_int64_t), intent(in) :: step
        integer, intent(out), optional :: status
        integer(c_int) :: code
        code = c_publish(summary%handle, trim(phase) // c_null_char, step)
        if (present(status)) status = int(code)
    end subroutine

    recursive subroutine publish_int32(summary, phase, step, status)
        type(stepprof_summary), intent(in) :: summary
        character(len=*), intent(in) :: phase
        integer(c_int32_t), intent(in) :: step
        integer, intent(out), optional :: status
        call publish_int64(summary, phase, int(step, c_int64_t), status)
    end subroutine

    recursive subroutine stepprof_summary_free(summary)
        type(stepprof_summary), intent(inout) :: summary
        call c_free(summary%handle)
        summary%handle = c_null_ptr
    end subroutine

end module
