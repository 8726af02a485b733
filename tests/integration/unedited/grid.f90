! One name is a part of the other, as in vectors.c.
module grid
    implicit none
contains
    real function dot(a, b)
        real, intent(in) :: a, b
        dot = a*b
    end function dot

    real function dot_with_itself(a)
        real, intent(in) :: a
        dot_with_itself = dot(a, a)
    end function dot_with_itself
end module grid
