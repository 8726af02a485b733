! stepprof for Fortran 2003 and later. Compile this file with your program, since module files
! differ between compilers, and link libstepprof.
!
! Texts lose their trailing blanks. Every routine is recursive so that any thread may call it.
module stepprof
    use, intrinsic :: iso_c_binding, only: c_char, c_double, c_float, c_int, c_int32_t, c_int64_t, &
                                           c_null_char
    implicit none
    private

    public :: stepprof_begin, stepprof_end, stepprof_value, stepprof_metadata
    public :: stepprof_dump, stepprof_flush, stepprof_query
    public :: stepprof_actuator, stepprof_stop_requested

    ! What `status` gets, as in stepprof.h.
    integer, parameter, public :: STEPPROF_OK = 0
    integer, parameter, public :: STEPPROF_ERROR_UNAVAILABLE = 1
    integer, parameter, public :: STEPPROF_ERROR_TIMEOUT = 2
    integer, parameter, public :: STEPPROF_ERROR_WRITE = 3
    integer, parameter, public :: STEPPROF_ERROR_BUSY = 4
    integer, parameter, public :: STEPPROF_ERROR_NOT_FOUND = 5

    ! What the calling thread has spent in one region since the thread began, over all call paths.
    type, bind(c), public :: stepprof_figures
        integer(c_int64_t) :: calls, inclusive_ns, exclusive_ns
        integer(c_int64_t) :: reserved(5)
    end type

    ! Keeps the count, sum, minimum, maximum and last of a number, per interval.
    interface stepprof_value
        module procedure value_real64, value_real32, value_int64, value_int32
    end interface

    ! Describes the run. A later value for the same key replaces the earlier one.
    interface stepprof_metadata
        module procedure metadata_text, metadata_int64, metadata_int32
    end interface

    ! Ends the current interval of all threads and labels it. Does not wait for the file.
    interface stepprof_dump
        module procedure dump_int64, dump_int32
    end interface

    interface
        subroutine c_begin(name) bind(c, name="stepprof_begin")
            import :: c_char
            character(kind=c_char), intent(in) :: name(*)
        end subroutine

        subroutine c_end(name) bind(c, name="stepprof_end")
            import :: c_char
            character(kind=c_char), intent(in) :: name(*)
        end subroutine

        subroutine c_value(name, number) bind(c, name="stepprof_value")
            import :: c_char, c_double
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: number
        end subroutine

        subroutine c_metadata(key, text) bind(c, name="stepprof_metadata")
            import :: c_char
            character(kind=c_char), intent(in) :: key(*), text(*)
        end subroutine

        integer(c_int) function c_dump(phase, step) bind(c, name="stepprof_dump")
            import :: c_char, c_int, c_int64_t
            character(kind=c_char), intent(in) :: phase(*)
            integer(c_int64_t), value :: step
        end function

        integer(c_int) function c_flush() bind(c, name="stepprof_flush")
            import :: c_int
        end function

        integer(c_int) function c_query(name, figures) bind(c, name="stepprof_query")
            import :: c_char, c_int, stepprof_figures
            character(kind=c_char), intent(in) :: name(*)
            type(stepprof_figures), intent(out) :: figures
        end function

        real(c_double) function c_actuator(name, initial, least, greatest) &
            bind(c, name="stepprof_actuator")
            import :: c_char, c_double
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: initial, least, greatest
        end function

        integer(c_int) function c_stop_requested() bind(c, name="stepprof_stop_requested")
            import :: c_int
        end function
    end interface

contains

    recursive subroutine stepprof_begin(name)
        character(len=*), intent(in) :: name
        call pass_name(c_begin, name)
    end subroutine

    recursive subroutine stepprof_end(name)
        character(len=*), intent(in) :: name
        call pass_name(c_end, name)
    end subroutine

    ! A concatenation allocates memory, so a name of a usual length is copied to the stack instead.
    recursive subroutine pass_name(event, name)
        procedure(c_begin) :: event
        character(len=*), intent(in) :: name
        character(kind=c_char, len=256) :: short
        integer :: length
        length = len_trim(name)
        if (length < len(short)) then
            short(:length) = name(:length)
            short(length + 1:length + 1) = c_null_char
            call event(short)
        else
            call event(name(:length) // c_null_char)
        end if
    end subroutine

    recursive subroutine value_real64(name, number)
        character(len=*), intent(in) :: name
        real(c_double), intent(in) :: number
        call c_value(trim(name) // c_null_char, number)
    end subroutine

    recursive subroutine value_real32(name, number)
        character(len=*), intent(in) :: name
        real(c_float), intent(in) :: number
        call value_real64(name, real(number, c_double))
    end subroutine

    recursive subroutine value_int64(name, number)
        character(len=*), intent(in) :: name
        integer(c_int64_t), intent(in) :: number
        call value_real64(name, real(number, c_double))
    end subroutine

    recursive subroutine value_int32(name, number)
        character(len=*), intent(in) :: name
        integer(c_int32_t), intent(in) :: number
        call value_real64(name, real(number, c_double))
    end subroutine

    recursive subroutine metadata_text(key, text)
        character(len=*), intent(in) :: key, text
        call c_metadata(trim(key) // c_null_char, trim(text) // c_null_char)
    end subroutine

    recursive subroutine metadata_int64(key, number)
        character(len=*), intent(in) :: key
        integer(c_int64_t), intent(in) :: number
        character(len=20) :: digits
        write (digits, "(i0)") number
        call metadata_text(key, digits)
    end subroutine

    recursive subroutine metadata_int32(key, number)
        character(len=*), intent(in) :: key
        integer(c_int32_t), intent(in) :: number
        call metadata_int64(key, int(number, c_int64_t))
    end subroutine

    recursive subroutine dump_int64(phase, step, status)
        character(len=*), intent(in) :: phase
        integer(c_int64_t), intent(in) :: step
        integer, intent(out), optional :: status
        integer(c_int) :: code
        code = c_dump(trim(phase) // c_null_char, step)
        if (present(status)) status = int(code)
    end subroutine

    recursive subroutine dump_int32(phase, step, status)
        character(len=*), intent(in) :: phase
        integer(c_int32_t), intent(in) :: step
        integer, intent(out), optional :: status
        call dump_int64(phase, int(step, c_int64_t), status)
    end subroutine

    ! Waits until the dumps so far are published.
    recursive subroutine stepprof_flush(status)
        integer, intent(out), optional :: status
        integer(c_int) :: code
        code = c_flush()
        if (present(status)) status = int(code)
    end subroutine

    ! Reads the calling thread's figures for a region. They are zero after a failure.
    recursive subroutine stepprof_query(name, figures, status)
        character(len=*), intent(in) :: name
        type(stepprof_figures), intent(out) :: figures
        integer, intent(out), optional :: status
        integer(c_int) :: code
        code = c_query(trim(name) // c_null_char, figures)
        if (present(status)) status = int(code)
    end subroutine

    ! The value of a parameter that may be set from outside. It changes only within stepprof_dump.
    recursive real(c_double) function stepprof_actuator(name, initial, least, greatest)
        character(len=*), intent(in) :: name
        real(c_double), intent(in) :: initial, least, greatest
        stepprof_actuator = c_actuator(trim(name) // c_null_char, initial, least, greatest)
    end function

    ! Whether `stepprof ctl stop` has asked the program to finish.
    recursive logical function stepprof_stop_requested()
        stepprof_stop_requested = c_stop_requested() /= 0
    end function

end module
