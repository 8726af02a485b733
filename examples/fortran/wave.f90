! A plucked string, with a region for each part of a timestep and a dump after every hundredth.
program wave
    use stepprof
    implicit none
    integer, parameter :: dp = kind(1d0), points = 2000
    real(dp) :: u(0:points), v(0:points)
    integer :: i, step

    call stepprof_metadata("points", points)
    u = [(sin(acos(-1.0_dp) * i / points), i = 0, points)]
    v = 0
    do step = 1, 500
        call stepprof_begin("advance")
        call accelerate()
        u = u + 0.5_dp * v
        call stepprof_end("advance")
        if (mod(step, 100) == 0) then
            call stepprof_value("amplitude", maxval(u))
            call stepprof_dump("solve", step)
        end if
    end do
    print "(a, f5.3)", "amplitude = ", maxval(u)

contains

    subroutine accelerate()
        call stepprof_begin("accelerate")
        v(1:points - 1) = v(1:points - 1) + 0.5_dp * (u(:points - 2) - 2 * u(1:points - 1) + u(2:))
        call stepprof_end("accelerate")
    end subroutine

end program
