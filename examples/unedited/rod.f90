! Heat in a rod whose ends are held at zero, by explicit steps. It knows nothing of stepprof:
!
!     stepprof cc -- gfortran -O2 rod.f90 -o rod && ./rod
!
! With 100 points and 50 steps it calls advance 50 times, curvature 5,000 times, mode 200 times, and
! every other procedure once.

module rod_grid
    implicit none
    integer, parameter :: dp = kind(1.0d0)
    real(dp), parameter :: pi = acos(-1.0_dp)
contains
    !> The slowest mode of n points, at point i.
    pure real(dp) function mode(i, n)
        integer, intent(in) :: i, n
        mode = sin(pi*i/(n + 1))
    end function mode

    pure real(dp) function curvature(u, i)
        real(dp), intent(in) :: u(0:)
        integer, intent(in) :: i
        curvature = u(i - 1) - 2*u(i) + u(i + 1)
    end function curvature
end module rod_grid

module rod_solver
    use rod_grid
    implicit none
contains
    subroutine solve(u, rate, steps)
        real(dp), intent(inout) :: u(0:)
        real(dp), intent(in) :: rate
        integer, intent(in) :: steps
        integer :: step
        do step = 1, steps
            call advance()
        end do
    contains
        subroutine advance()
            real(dp) :: change(size(u) - 2)
            integer :: i
            do i = 1, size(change)
                change(i) = rate*curvature(u, i)
            end do
            u(1:size(change)) = u(1:size(change)) + change
        end subroutine advance
    end subroutine solve
end module rod_solver

!> A step multiplies the slowest mode by a known factor, so the answer is known exactly.
subroutine check(u, n, rate, steps)
    use rod_grid
    implicit none
    integer, intent(in) :: n, steps
    real(dp), intent(in) :: u(0:n + 1), rate
    real(dp) :: decay
    integer :: i
    decay = (1 - 4*rate*sin(pi/(2*(n + 1)))**2)**steps
    do i = 1, n
        if (abs(u(i) - decay*mode(i, n)) > 1.0e-12_dp) error stop 'FAILED'
    end do
    print '(a, f14.12, a)', 'peak ', maxval(u), ' PASSED'
end subroutine check

program rod
    use rod_solver
    implicit none
    integer, parameter :: n = 100, steps = 50
    real(dp), parameter :: rate = 0.25_dp
    real(dp) :: u(0:n + 1)
    external :: check

    call warm_up()
    call solve(u, rate, steps)
    call check(u, n, rate, steps)
contains
    subroutine warm_up()
        integer :: i
        u = 0
        do i = 1, n
            u(i) = mode(i, n)
        end do
    end subroutine warm_up
end program rod
